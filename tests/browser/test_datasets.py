from playwright.sync_api import expect


def test_upload_choose_a_label_rename_and_delete(page, data_folder):
    page.goto("/")
    page.get_by_role("link", name="Datasets", exact=True).click()
    page.get_by_role("link", name="Upload a dataset").click()
    page.get_by_label("Files").set_input_files(data_folder / "molecules/ptc.sdf")
    page.get_by_role("button", name="Upload").click()

    expect(page.get_by_text("Choose the label, for several")).to_be_visible()
    expect(page.locator("dd").filter(has_text="417").first).to_be_visible()
    page.get_by_label("Label", exact=True).select_option("PTC.CLASS.MR")
    page.get_by_label("vertex.charge").select_option("number")
    page.get_by_role("button", name="Read again").click()

    expect(page.get_by_text("-1 (192), 1 (152)")).to_be_visible()
    expect(page.get_by_text("-1 to 1", exact=True)).to_be_visible()
    page.get_by_text("Left out, without a label (73)").click()
    expect(page.get_by_text("TR003, TR005")).to_be_visible()
    page.wait_for_selector("body[data-drawn]")
    expect(page.locator("[data-figure=graphs] canvas").first).to_be_visible()

    page.get_by_role("button", name="Rename").click()
    page.get_by_label("New name").fill("male rats")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="male rats")).to_be_visible()
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("male rats was deleted.")).to_be_visible()


def test_too_many_files_are_refused_before_they_are_sent(page, data_folder):
    page.goto("/datasets/upload/")
    picker = page.get_by_label("Files")
    picker.set_input_files(sorted((data_folder / "graphml/mutag").iterdir()))
    assert "Zip these files" in picker.evaluate("input => input.validationMessage")
