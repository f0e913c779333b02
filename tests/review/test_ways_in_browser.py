"""The pages for passwords, splitting, batches and the API, as a clerk uses them."""

import csv

from playwright.sync_api import expect

from extraction.ubl import to_ubl
from review import actions
from review.models import Document
from tests.extraction.ubl.examples import example
from tests.review.desk.clerk import Desk
from tests.review.program import Program
from tests.review.seed import invoice_pdf, locked, seed, stapled
from tests.support.browser import assert_accessible


def test_a_locked_stack_is_opened_and_split(page, clerk):
    stack = stapled(*(invoice_pdf(number=f"INV-40{n}") for n in (1, 2, 3)))
    Program(clerk).upload(locked(stack, "sesame"), "stack.pdf")
    page.goto("/")
    page.get_by_role("link", name="Give the password").click()
    for password in ("wrong", "sesame"):
        page.get_by_label("password").fill(password)
        page.keyboard.press("Enter")
        if password == "wrong":
            expect(page.get_by_role("alert")).to_have_text("The password is wrong.")
    page.get_by_role("link", name="Check and split").click()
    expect(page.get_by_label("begins on page 3")).to_be_checked()
    assert_accessible(page)
    page.get_by_label("begins on page 3").uncheck()
    page.get_by_role("button", name="Split").click()
    expect(page.locator("tbody tr")).to_contain_text(["stack (pages 2–3).pdf", "INV-401"])


def test_bare_xml_is_on_the_desk_as_a_page(page, clerk):
    (made,) = Program(clerk).upload(to_ubl(example()), "invoice.xml")
    desk = Desk(page)
    desk.open(Document.objects.get(pk=made["id"]))
    expect(desk.cell("number")).to_have_value("2026-0042")
    expect(page.locator("#page-count")).to_have_text("1")
    expect(page.locator("#split")).to_be_hidden()


def test_a_batch_with_own_columns_and_then_a_void(page, clerk):
    document = actions.accept(seed(total="5.50", net_total=None, tax_total=None), user=clerk)

    def export():
        with page.expect_download() as download:
            page.get_by_role("button", name="Export 1 entry").click()
        lines = download.value.path().read_text("utf-8-sig").splitlines()
        return list(csv.reader(lines, delimiter=";"))

    page.goto("/exports/")
    expect(page.locator("#month-end")).to_contain_text("5.50")
    assert_accessible(page)
    page.get_by_role("link", name="Save a choice of columns").click()
    page.locator("#id_name").fill("Our ledger")
    page.get_by_label("CSV dialect").select_option("continental")
    for column in ("total", "entry"):
        page.get_by_role("checkbox", name=column, exact=True).check()
    page.get_by_label("Heading of total", exact=True).fill("Beløb")
    page.get_by_label("Place of entry").fill("1")
    page.get_by_role("button", name="Save").click()
    assert export() == [["entry", "Beløb"], ["original", "5,50"]]

    desk = Desk(page)
    desk.open(document)
    desk.button("Void").click()
    desk.write("Sent twice")
    desk.press("Enter")
    expect(desk.notices).to_contain_text("reversal in the next batch")
    page.goto("/exports/")
    assert export() == [["entry", "Beløb"], ["reversal", "-5,50"]]


def test_the_reference_is_served_locally_and_can_call_the_api(page):
    page.goto("/api/token/")
    assert_accessible(page)
    page.get_by_role("link", name="Read the reference").click()
    page.get_by_text("Claim the invoice that has waited longest").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table tbody .response-col_status")).to_have_text("204")
