from datetime import date

from django.core.files.base import ContentFile
from playwright.sync_api import expect

from extraction.invoice import Invoice, Value
from review import actions
from review.intake import upload
from tests.review.desk.clerk import accepted
from tests.review.seed import doubting, plain_fields, seed, seed_invoice
from tests.support.browser import assert_accessible

TOTALS = {"net_total": "100.00", "tax_total": "19.00", "total": "119.00"}


def test_typed_values_are_parsed_and_what_is_unclear_is_asked(desk):
    document = seed(**TOTALS, issue_date=None, due_date=None)
    desk.open(document)
    desk.cell("net_total").fill(" 1.234,50 ")
    desk.cell("tax_total").fill("€ 99")
    desk.cell("total").fill("lots")
    desk.cell("issue_date").fill("04/03/2026")
    desk.cell("order_id").focus()
    expect(desk.cell("net_total")).to_have_value("1234.50")
    expect(desk.cell("tax_total")).to_have_value("99.00")
    expect(desk.totals).to_contain_text("“lots” is not an amount")
    assert_accessible(desk.page)

    desk.press("Control+Enter")
    expect(desk.cell("issue_date")).to_be_focused()
    desk.press("ArrowDown")
    desk.page.get_by_role("option", name="3 April 2026").click()
    expect(desk.cell("issue_date")).to_have_value("2026-04-03")
    document.refresh_from_db()
    assert document.status == "review"


def test_sums_are_checked_while_typing(desk):
    desk.open(seed(**TOTALS))
    desk.cell("total").fill("191,00")
    expect(desk.totals).to_contain_text("100.00 plus 19.00 tax is 119.00, but the total is 191.00.")
    desk.expect_state("total", "mismatch")
    desk.cell("total").fill("119")
    desk.expect_state("total", "plain")
    expect(desk.totals).not_to_contain_text("but the total")


def test_doubtful_derived_and_corrected_values_each_have_their_own_sign(desk):
    fields = doubting(plain_fields(**TOTALS), number=0.4).fields
    desk.open(seed_invoice(Invoice({**fields, "tax_total": Value("19.00", derived=True)})))
    desk.cell("order_id").fill("7")
    sign = "input => getComputedStyle(input.parentNode, '::after').content"
    signs = {desk.cell(name).evaluate(sign) for name in ("number", "tax_total", "order_id", "iban")}
    assert len(signs) == 4
    assert_accessible(desk.page)


def test_lines_are_edited_added_and_removed(desk):
    lines = [
        {"description": "Paper", "quantity": "2", "unit_price": "30.00", "amount": "60.00"},
        {"description": "Carried forward", "amount": "60.00"},
        {"description": "Pens", "quantity": "1", "unit_price": "25.00", "amount": "25.00"},
    ]
    document = seed(**TOTALS, lines=lines)
    desk.open(document)
    expect(desk.totals).to_contain_text("The lines add up to 145.00")

    desk.press("Alt+l")
    desk.press("ArrowDown")
    desk.press("Alt+x")
    expect(desk.cell("lines.1.description")).to_have_value("Pens")
    expect(desk.cell("lines.1.description")).to_be_focused()
    desk.press("Alt+n")
    desk.write("Ink", "2", "10,-", "20,00")
    expect(desk.page.get_by_role("heading", name="Line items (3)")).to_be_visible()
    expect(desk.totals).to_contain_text("The lines add up to 105.00")

    desk.page.get_by_role("heading", name="Charges/discounts").click()
    desk.button("+ Add charge").click()
    desk.write("Loyalty", "-5")
    expect(desk.totals).not_to_contain_text("add up to")
    assert_accessible(desk.page)
    desk.press("Control+Enter")
    desk.expect_finished()

    invoice = accepted(document)
    assert [(line["description"].value, line["amount"].value) for line in invoice.lines] == [
        ("Paper", "60.00"),
        ("Pens", "25.00"),
        ("Ink", "20.00"),
    ]
    assert invoice.charges[0]["amount"].value == "-5.00"


def test_rare_fields_stay_out_of_the_way_while_empty(desk):
    desk.open(seed(customer_number="52200"))
    expect(desk.cell("customer_number")).to_be_visible()
    expect(desk.cell("bic")).to_be_hidden()
    desk.cell("document_type").select_option("credit_note")
    expect(desk.cell("original_invoice")).to_be_visible()
    desk.press("Alt+m")
    expect(desk.cell("bic")).to_be_visible()
    expect(desk.button("Save & proceed")).to_be_in_viewport(ratio=1)


def test_ledger_codes_come_from_the_suppliers_last_invoice(desk):
    first, second = seed(), seed()
    stranger = seed(seller_name="Other AB", seller_tax_id=None)
    desk.open(first)
    desk.cell("vendor_code").fill("70012")
    desk.cell("cost_centre").fill("Office")
    desk.press("Control+Enter")

    desk.expect_open(second)
    expect(desk.cell("vendor_code")).to_have_value("70012")
    desk.press("Alt+s")

    desk.expect_open(stranger)
    expect(desk.cell("vendor_code")).to_have_value("")
    desk.cell("cost_centre").fill("Workshop")
    desk.cell("seller_name").fill("Nordlicht Papier")
    expect(desk.cell("vendor_code")).to_have_value("70012")
    desk.press("Control+Enter")
    desk.expect_open(second)
    assert accepted(stranger)
    assert stranger.acceptance.ledger == {"vendor_code": "70012", "cost_centre": "Workshop"}


def test_an_unreadable_document_is_keyed_by_hand(desk, clerk):
    [document] = upload(ContentFile(b"%PDF-1.7 cut short", name="torn.pdf"), user=clerk)
    desk.open(document)
    expect(desk.notices).to_contain_text("Could not be read.")
    expect(desk.page.get_by_text("This file cannot be shown here")).to_be_visible()
    assert_accessible(desk.page)

    desk.button("Key in by hand").click()
    expect(desk.cell("seller_name")).to_be_focused()
    for text in ("Fadøl ApS", "K-9", f"{date.today():%d %B %Y}", "dkk", "2.500,00"):
        desk.write(text)
        desk.press("Enter")
    desk.press("Control+Enter")
    desk.expect_finished()
    invoice = accepted(document)
    texts = [invoice.text(name) for name in ("number", "issue_date", "currency", "total")]
    assert texts == ["K-9", str(date.today()), "DKK", "2500.00"]


def test_text_from_an_invoice_stays_text(desk, clerk):
    markup = "</script><img src=x><b>bold</b>"
    document = seed(seller_name=markup, number=markup)
    actions.hold(document, user=clerk, note=markup)
    desk.open(document)
    expect(desk.cell("seller_name")).to_have_value(markup)
    expect(desk.notices).to_contain_text(markup)
    desk.button("Take off hold").click()
    expect(desk.page.locator("#status")).to_have_text("To review")
    expect(desk.page.locator("main b, main img")).to_have_count(0)
