from playwright.sync_api import expect

from review import actions
from tests.review.desk.clerk import accepted
from tests.review.seed import OTHER_IBAN, seed
from tests.support.browser import assert_accessible


def confirmations(document):
    return [event.note for event in document.events.filter(action="confirmed", actor="clerk")]


def test_a_duplicate_links_to_the_other_and_needs_a_tick(desk, clerk):
    original = actions.accept(seed(number="A-1"), user=clerk)
    copy = seed(number="A-7")
    desk.open(copy)
    desk.cell("number").fill("A-1")
    expect(desk.notices).to_contain_text("has the same supplier and number")
    link = desk.notices.get_by_role("link", name="Open the other")
    expect(link).to_have_attribute("href", original.get_absolute_url())

    desk.press("Control+Enter")
    expect(desk.dialog).to_contain_text("Duplicate")
    assert_accessible(desk.page)
    desk.button("Accept anyway").click()
    expect(desk.dialog).to_be_visible()
    desk.press("Escape")
    assert confirmations(copy) == []

    expect(desk.cell("number")).to_be_focused()
    desk.press("Control+Enter")
    desk.dialog.get_by_role("checkbox").check()
    desk.button("Accept anyway").click()
    desk.expect_finished()
    assert accepted(copy)
    assert [note.split(":")[0] for note in confirmations(copy)] == ["Duplicate"]


def test_a_changed_account_is_confirmed_for_one_invoice_only(desk, clerk):
    actions.accept(seed(), user=clerk)
    first, second = seed(iban=OTHER_IBAN), seed(iban=OTHER_IBAN)
    desk.open(first)
    expect(desk.notices).to_contain_text(f"has not used {OTHER_IBAN} before")
    expect(desk.cell("iban")).to_be_focused()
    assert_accessible(desk.page)

    desk.press("Control+Enter")
    expect(desk.dialog.get_by_role("checkbox")).to_be_focused()
    desk.press("Space")
    desk.press("Enter")

    desk.expect_open(second)
    expect(desk.notices).to_contain_text("has not been verified")
    assert accepted(first)
    assert OTHER_IBAN in confirmations(first)[0]


def test_a_flag_that_only_informs_asks_nothing(desk):
    document = seed(payment_method="paid")
    desk.open(document)
    expect(desk.notices).to_contain_text("Already paid.")
    desk.press("Control+Enter")
    desk.expect_finished()
    assert accepted(document)
