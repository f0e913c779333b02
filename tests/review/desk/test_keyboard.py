from playwright.sync_api import expect

from extraction.invoice import Invoice, Value
from review.models import Document
from tests.review.desk.clerk import accepted
from tests.review.seed import doubting, plain_fields, seed, seed_invoice
from tests.support.browser import assert_accessible


def test_a_clerk_clears_several_invoices_without_the_mouse(desk, colleague):
    doubtful = seed_invoice(doubting(plain_fields(order_id="P0-7"), order_id=0.6, total=0.7))
    skipped, letter, disputed = seed(), seed(), seed()
    desk.page.goto("/documents/next/")

    desk.expect_open(doubtful)
    expect(desk.cell("order_id")).to_be_focused()
    desk.expect_state("total", "doubtful")
    desk.write("PO-7")
    desk.press("Enter")
    expect(desk.cell("total")).to_be_focused()
    desk.expect_state("order_id", "corrected")
    desk.press("Enter")
    expect(desk.button("Save & proceed")).to_be_focused()
    desk.press("Enter")

    desk.expect_open(skipped)
    desk.press("Alt+s")

    desk.expect_open(letter)
    desk.press("Alt+r")
    desk.write("Not an invoice")
    desk.press("Enter")

    desk.expect_open(disputed)
    desk.press("Alt+h")
    desk.write("Goods not received", "col")
    desk.press("Tab")
    desk.press("Enter")

    desk.expect_open(skipped)
    desk.press("Control+Enter")
    desk.expect_finished()
    assert_accessible(desk.page)

    assert accepted(doubtful).text("order_id") == "PO-7"
    assert accepted(skipped)
    assert Document.objects.get(status="rejected", rejection_reason="Not an invoice") == letter
    assert Document.objects.get(hold_owner=colleague, hold_note="Goods not received") == disputed


def test_a_key_held_down_accepts_one_invoice_only(desk):
    first, second = seed(), seed()
    desk.open(first)
    desk.page.keyboard.down("Control")
    desk.page.keyboard.down("Enter")
    desk.expect_open(second)
    desk.page.keyboard.down("Enter")
    desk.page.keyboard.up("Enter")
    desk.page.keyboard.up("Control")

    desk.cell("order_id").fill("still here")
    desk.expect_saved()
    assert list(Document.objects.filter(status="accepted")) == [first]


def test_runners_up_are_one_key_away_and_escape_puts_the_value_back(desk):
    fields = doubting(plain_fields()).fields
    number = Value("2026", 0.5, runners_up=(Value("A-17", 0.3), Value("B-18", 0.1)))
    document = seed_invoice(Invoice({**fields, "number": number}))
    desk.open(document)

    desk.press("ArrowDown")
    expect(desk.page.get_by_role("listbox").get_by_role("option")).to_have_text(
        ["A-1730%", "B-1810%"]
    )
    assert_accessible(desk.page)
    desk.press("ArrowDown")
    desk.press("Enter")
    expect(desk.cell("number")).to_have_value("B-18")
    desk.press("Escape")
    expect(desk.cell("number")).to_have_value("2026")


def test_an_accept_can_be_undone_and_the_history_tells_all(desk):
    document, following = seed(number="A-1"), seed()
    desk.open(document)
    desk.cell("number").fill("A-2")
    desk.press("Control+Enter")
    desk.expect_open(following)
    expect(desk.toast).to_contain_text("Accepted A-2 from Nordlicht Papier GmbH")

    desk.press("Alt+z")
    desk.expect_open(document)
    expect(desk.cell("number")).to_have_value("A-2")
    document.refresh_from_db()
    assert document.status == "review"

    desk.cell("order_id").fill("7")
    desk.press("Alt+y")
    expect(desk.dialog).to_contain_text("Order number: empty → 7")
    expect(desk.dialog).to_contain_text("Undid the accept · clerk")
    expect(desk.dialog).to_contain_text("Invoice number: A-1 → A-2")
    assert_accessible(desk.page)


def test_a_question_mark_lists_the_keys_unless_it_is_part_of_a_text(desk):
    desk.open(seed_invoice(doubting(plain_fields(), seller_name=0.5)))
    desk.press("?")
    expect(desk.dialog).to_contain_text("Save and open the next invoice")
    assert_accessible(desk.page)
    desk.press("Escape")

    expect(desk.cell("seller_name")).to_be_focused()
    desk.write("Who?")
    expect(desk.cell("seller_name")).to_have_value("Who?")
