"""The review page as a clerk works it."""

from playwright.sync_api import expect


class Desk:
    def __init__(self, page):
        self.page = page
        self.press = page.keyboard.press
        self.notices = page.locator("#notices")
        self.totals = page.locator("#totals")
        self.toast = page.locator("#toast")
        self.dialog = page.locator("dialog[open]")

    def open(self, document):
        self.page.goto(document.get_absolute_url())
        self.expect_open(document)

    def expect_open(self, document):
        shown = f"/documents/{document.pk}/paper/"
        expect(self.page.locator("#pages")).to_have_attribute("data-shows", shown)

    def expect_finished(self):
        expect(self.page.get_by_role("heading", name="No more invoices")).to_be_visible()

    def expect_saved(self):
        expect(self.page.locator("#saving")).to_have_text("Draft saved")

    def expect_state(self, path, state):
        expect(self.cell(path).locator("..")).to_have_attribute("data-state", state)

    def cell(self, path):
        return self.page.locator(f'#form [name="{path}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def write(self, text, *next_cells):
        self.page.keyboard.type(text)
        for each in next_cells:
            self.press("Tab")
            self.page.keyboard.type(each)

    def word(self, text):
        return self.page.locator(".word").get_by_text(text, exact=True).first.locator("..")

    def drag(self, first, last):
        start, end = self.word(first).bounding_box(), self.word(last).bounding_box()
        self.page.mouse.move(start["x"] + 1, start["y"] + 1)
        self.page.mouse.down()
        self.page.mouse.move(end["x"] + end["width"] - 1, end["y"] + end["height"] - 1, steps=3)
        self.page.mouse.up()


def accepted(document):
    document.refresh_from_db()
    assert document.status == "accepted"
    return document.acceptance.invoice
