"""Steps that the browser tests share."""

from urllib.parse import urlencode

from playwright.sync_api import expect


def launch(page, kind, **values):
    page.goto(f"/launch/{kind}/?{urlencode(values)}")
    page.get_by_role("button", name="Launch").click()


def wait_until_done(page):
    expect(page.locator("[data-state]")).to_have_text("done")
    page.wait_for_selector("body[data-drawn]")
