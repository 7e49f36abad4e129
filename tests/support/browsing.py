"""Steps that the browser tests share."""

from urllib.parse import urlencode

from playwright.sync_api import expect


def launch(page, kind, **values):
    page.goto(f"/launch/{kind}/?{urlencode(values)}")
    page.get_by_role("button", name="Launch").click()


def wait_until_done(page):
    expect(page.locator("[data-state]")).to_have_text("done")
    page.wait_for_selector("body[data-drawn]")


def point_at(page, figure, x, y, steps=1):
    """Move the pointer to a point of a figure's first plot, and return its place in the window."""
    place = page.locator(f"[data-figure={figure}]")
    place.scroll_into_view_if_needed()
    point = place.evaluate(
        """(place, [x, y]) => {
            const root = [...Bokeh.index].find(view => place.contains(view.el));
            const plot = [root, ...root.views.all_views()].find(view => view.frame);
            const {left, top} = plot.el.getBoundingClientRect();
            return [left + plot.frame.x_scale.compute(x), top + plot.frame.y_scale.compute(y)];
        }""",
        [x, y],
    )
    page.mouse.move(*point, steps=steps)
    return point
