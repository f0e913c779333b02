import csv
from pathlib import Path

from playwright.sync_api import expect

from review.models import Document
from tests.review.seed import fresh, invoice_pdf, seed
from tests.support.browser import assert_accessible

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) {
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  }
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_dropped_files_are_read_while_the_clerk_watches(page):
    page.goto("/")
    assert_accessible(page)
    files = [[f"{number}.pdf", list(invoice_pdf())] for number in range(4)]
    page.evaluate(DROP, [*files, ["<i>login.pdf", list(b"<html>")]])

    expect(page.locator("tr", has_text="To review")).to_have_count(4)
    expect(page.locator("tr", has_text="<i>login.pdf")).to_contain_text("This is a web page")
    assert_accessible(page)


def test_an_upload_that_was_cut_off_can_be_tried_again(page, console):
    console.expect("ERR_INTERNET_DISCONNECTED")
    page.goto("/")
    page.context.set_offline(True)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(
        {"name": "a.pdf", "mimeType": "application/pdf", "buffer": invoice_pdf()}
    )
    expect(page.get_by_role("listitem")).to_contain_text("no connection")

    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    assert Document.objects.count() == 1


def test_search_reject_accept_and_export(page):
    spam, _ = seed(number="SPAM"), seed(number="GOOD")
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("spam")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Reject…").click()
    assert_accessible(page)
    page.keyboard.type("Not ours")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Rejected: 1 document.")).to_be_visible()
    assert fresh(spam).rejection_reason == "Not ours"

    expect(page.get_by_role("link", name="Show 1 match in the others")).to_be_visible()
    page.goto("/")
    page.keyboard.type("jx")
    seed()
    expect(page.locator("tbody tr")).to_have_count(2)
    expect(page.get_by_text("1 selected")).to_be_visible()
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.get_by_text("Accepted: 1 document.")).to_be_visible()
    page.get_by_role("link", name="Accepted 1").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download 1 as CSV").click()
    lines = Path(download.value.path()).read_text("utf-8-sig").splitlines()
    assert [row["number"] for row in csv.DictReader(lines)] == ["GOOD"]
