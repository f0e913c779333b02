import csv

from lxml import etree
from playwright.sync_api import expect

from review.models import Document
from tests.review.desk.clerk import Desk
from tests.review.seed import invoice_pdf, plain_fields
from tests.support.server import wait_for
from tests.support.users import PASSWORD

READ_BY_THE_MODEL = ("number", "issue_date", "currency", "net_total", "tax_total", "total")


def download(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    return download.value.path()


def test_an_invoice_goes_from_upload_through_a_correction_to_ubl_and_csv(open_page, clerk):
    printed = plain_fields(order_id="PO-5512")
    page = open_page()
    page.goto("/")
    page.get_by_label("Username").fill("clerk")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()

    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    file = {"name": "paper.pdf", "mimeType": "application/pdf", "buffer": invoice_pdf(**printed)}
    chooser.value.set_files(file)
    document = wait_for(Document.objects.first, "the upload")
    page.locator("tr", has_text="To review").get_by_role("link").first.click()

    desk = Desk(page)
    desk.expect_open(document)
    for name in READ_BY_THE_MODEL:
        expect(desk.cell(name)).to_have_value(printed[name])
    paper = page.locator(".page.drawn").bounding_box()
    assert paper["x"] + paper["width"] < desk.cell("number").bounding_box()["x"]
    expect(desk.word(printed["number"])).to_be_attached()

    desk.cell("order_id").fill("PO-5521")
    desk.button("Save & proceed").click()
    desk.expect_finished()

    desk.open(document)
    ubl = etree.parse(download(page, "Download UBL"))
    assert ubl.findtext("{*}OrderReference/{*}ID") == "PO-5521"
    assert ubl.findtext("{*}LegalMonetaryTotal/{*}TaxInclusiveAmount") == printed["total"]
    [row] = csv.DictReader(download(page, "Download CSV").read_text("utf-8-sig").splitlines())
    assert (row["order_id"], row["total"]) == ("PO-5521", printed["total"])
