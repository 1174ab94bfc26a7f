"""A student at the homework page, in a real browser."""

from playwright.sync_api import expect


def begin(page, run, id):
    page.goto((run / "handouts" / "online.html").as_uri())
    page.get_by_label("Your student id").fill(id)
    page.get_by_role("button", name="Show my problems").click()
    expect(page.locator("#work")).to_be_visible()


def save(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my answers").click()
    download.value.save_as(path)
    return path
