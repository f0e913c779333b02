from playwright.sync_api import expect

from review import actions
from tests.review.desk.clerk import accepted
from tests.review.seed import seed
from tests.support.browser import assert_accessible


def test_a_draft_survives_a_reload_and_reaches_a_colleague(desk, colleagues_desk):
    document = seed()
    desk.open(document)
    desk.cell("due_date").fill("end of Ma")
    desk.expect_saved()

    desk.page.reload()
    expect(desk.cell("due_date")).to_have_value("end of Ma")
    colleagues_desk.open(document)
    expect(colleagues_desk.cell("due_date")).to_have_value("end of Ma")


def test_edits_survive_a_lost_connection(desk, console):
    console.expect("ERR_INTERNET_DISCONNECTED")
    document = seed()
    desk.open(document)
    desk.page.context.set_offline(True)
    desk.cell("order_id").fill("PO-1")
    expect(desk.page.locator("#saving")).to_contain_text("No connection")
    desk.press("Control+Enter")
    expect(desk.toast).to_contain_text("No connection")

    desk.page.context.set_offline(False)
    desk.expect_saved()
    document.refresh_from_db()
    assert (document.status, document.draft.entry["fields"]["order_id"]) == (
        "review",
        "PO-1",
    )


def test_edits_that_never_reached_the_server_come_back_in_a_new_window(desk, console):
    console.expect("ERR_INTERNET_DISCONNECTED")
    document, context = seed(), desk.page.context
    desk.open(document)
    context.set_offline(True)
    desk.cell("order_id").fill("PO-2")
    desk.page.close()
    context.set_offline(False)
    assert not document.events.filter(action="edited").exists()

    reopened = type(desk)(context.new_page())
    reopened.open(document)
    expect(reopened.cell("order_id")).to_have_value("PO-2")
    reopened.expect_saved()
    assert reopened.page.evaluate("localStorage.length") == 0


def test_two_clerks_are_handed_different_invoices(desk, colleagues_desk):
    first, _, _ = seed(), seed(), seed()
    desk.page.goto("/documents/next/")
    desk.expect_open(first)
    colleagues_desk.page.goto("/documents/next/")
    expect(colleagues_desk.cell("number")).to_be_visible()
    assert colleagues_desk.page.url != desk.page.url

    colleagues_desk.open(first)
    expect(colleagues_desk.notices).to_contain_text("clerk is working on this invoice.")


def test_a_stale_save_is_refused_and_nothing_typed_is_lost(desk, colleagues_desk):
    document = seed()
    desk.open(document)
    colleagues_desk.open(document)
    colleagues_desk.cell("order_id").fill("theirs")
    colleagues_desk.cell("vendor_code").fill("70012")
    colleagues_desk.expect_saved()

    desk.cell("order_id").fill("mi")
    expect(desk.notices).to_contain_text("colleague changed this document")
    expect(desk.notices.get_by_role("cell")).to_have_text(["Order number", "theirs", "mi"])
    desk.write("ne")
    assert_accessible(desk.page)
    desk.page.reload()
    expect(desk.cell("order_id")).to_have_value("mine")
    desk.press("Control+Enter")
    expect(desk.button("Keep my changes")).to_be_focused()
    document.refresh_from_db()
    assert document.draft.entry["fields"]["order_id"] == "theirs"

    desk.press("Enter")
    desk.press("Control+Enter")
    desk.expect_finished()
    assert accepted(document).text("order_id") == "mine"
    assert document.acceptance.ledger == {"vendor_code": "70012"}


def test_what_was_typed_stays_in_view_when_a_colleague_has_accepted(desk, colleague):
    document = seed()
    desk.open(document)
    expect(desk.page.locator("#waiting")).to_have_text("1 in line")
    actions.accept(document, user=colleague)

    desk.cell("order_id").fill("mine")
    expect(desk.page.locator("#status")).to_have_text("Accepted")
    expect(desk.notices.get_by_role("cell")).to_have_text(["Order number", "empty", "mine"])
    desk.button("Discard my changes").click()
    expect(desk.notices).not_to_contain_text("not saved")
    assert accepted(document).text("order_id") is None


def test_an_accept_never_takes_values_that_the_clerk_has_not_seen(desk, colleagues_desk):
    document = seed()
    desk.open(document)
    colleagues_desk.open(document)
    colleagues_desk.cell("order_id").fill("theirs")
    colleagues_desk.expect_saved()

    desk.press("Control+Enter")
    expect(desk.toast).to_contain_text("colleague changed this document")
    expect(desk.cell("order_id")).to_have_value("theirs")
    document.refresh_from_db()
    assert document.status == "review"
