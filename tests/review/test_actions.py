from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from review import actions, intake
from review.content import current_entry
from review.entries import Cell
from review.errors import InvalidError, NotAllowedError, ReviewError, StaleError, StateError
from review.exports import batches
from review.exports.table import Shape
from review.models import Acceptance, Document, Event, Party, Reading
from review.state import preview, state
from tests.review.seed import edited, fresh, seed
from tests.support.users import create_user

NO_SUMS = {"net_total": None, "tax_total": None}


def changes(document):
    return [
        (event["who"], change["field"], change["old"], change["new"])
        for event in state(fresh(document))["history"]
        for change in event["changes"]
    ]


def in_parallel(function, items):
    def call(item):
        try:
            return function(item)
        except ReviewError as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(call, items))


@pytest.mark.parametrize(
    ("field", "typed", "stored"),
    [
        ("total", " 1.234,50\u00a0", "1234.50"),
        ("total", "€ 99", "99.00"),
        ("delivery_date", "2. maj 2016", "2016-05-02"),
        ("number", "#0042/a.", "#0042/a."),
        ("currency", "dkk", "DKK"),
    ],
)
def test_typed_text_is_parsed_like_the_page(clerk, field, typed, stored):
    document = seed(**NO_SUMS)
    accepted = actions.accept(document, user=clerk, entry=edited(document, **{field: typed}))
    assert accepted.acceptance.invoice.text(field) == stored


@pytest.mark.parametrize(
    ("field", "typed", "code"),
    [
        ("total", "1.544", "ambiguous"),
        ("due_date", "04/03/2026", "ambiguous"),
        ("total", "twelve", "invalid"),
        ("issue_date", "2026-02-30", "invalid"),
        ("number", " ", "required"),
    ],
)
def test_text_that_means_no_one_value_is_not_accepted(clerk, field, typed, code):
    document = seed()
    with pytest.raises(InvalidError) as refusal:
        actions.accept(document, user=clerk, entry=edited(document, **{field: typed}))
    assert refusal.value.details["errors"][field]["code"] == code
    assert fresh(document).status == "review"


def test_the_documents_own_way_of_writing_decides(db):
    document = seed(text=["Summe 1.200,00 EUR", "MwSt 228,00"])
    assert preview(document, edited(document, total="1.544"))["values"]["total"] == "1544.00"


def test_a_negative_total_is_accepted_as_a_credit_note(clerk):
    document = seed(**NO_SUMS)
    accepted = actions.accept(document, user=clerk, entry=edited(document, total="-50"))
    invoice = accepted.acceptance.invoice
    assert (invoice.is_credit_note, invoice.text("total"), accepted.total) == (True, "50.00", -50)


def test_a_draft_keeps_text_that_does_not_parse(clerk):
    document = seed()
    actions.save_draft(document, user=clerk, entry=edited(document, total="12,x"))
    assert state(fresh(document))["entry"]["fields"]["total"] == "12,x"


def test_a_stale_save_is_refused_and_names_who_came_first(clerk, colleague):
    document = seed()
    mine, theirs = edited(document, number="mine"), edited(document, number="theirs")
    saved = actions.save_draft(document, user=colleague, entry=theirs, revision=document.revision)
    for action in (actions.save_draft, actions.accept):
        with pytest.raises(StaleError, match="colleague") as refusal:
            action(document, user=clerk, entry=mine, revision=document.revision)
        assert refusal.value.details["revision"] == saved.revision
    assert fresh(document).number == "theirs"


def test_history_credits_each_change_to_who_made_it(clerk, colleague):
    document = seed(number="A1")
    for number in ("A", "A2", "A22"):
        actions.save_draft(document, user=clerk, entry=edited(document, number=number))
    actions.accept(document, user=colleague, entry=edited(document, order_id="7"))
    assert changes(document) == [
        ("clerk", "number", "A1", "A22"),
        ("colleague", "order_id", "", "7"),
    ]


def test_an_edit_that_is_taken_back_leaves_no_history(clerk):
    document = seed(number="A1")
    for number in ("A", "A1"):
        actions.save_draft(document, user=clerk, entry=edited(document, number=number))
    assert changes(document) == []


def test_a_colleagues_idle_save_erases_no_history(clerk, colleague):
    document = seed(number="A1")
    actions.save_draft(document, user=clerk, entry=edited(document, number="A2"))
    actions.save_draft(document, user=colleague, entry=edited(document))
    actions.save_draft(document, user=clerk, entry=edited(document, order_id="7"))
    assert changes(document) == [("clerk", "number", "A1", "A2"), ("clerk", "order_id", "", "7")]


def test_removing_a_line_changes_only_that_line(clerk):
    document = seed(lines=[{"description": name} for name in "abc"])
    entry = current_entry(document)
    entry = replace(entry, lines=(*entry.lines[1:], {"description": Cell(" ")}))
    accepted = actions.accept(document, user=clerk, entry=entry)
    assert changes(document) == [("clerk", "lines.0.description", "a", "")]
    assert len(accepted.acceptance.invoice.lines) == 2


def test_undo_keeps_the_values_and_withdraws_what_was_learned(clerk):
    document = seed()
    entry = edited(document, order_id="7", ledger={"cost_centre": "12"})
    actions.accept(document, user=clerk, entry=entry)
    assert Party.objects.count() == 2
    reopened = actions.undo(document, user=clerk)

    entry = current_entry(reopened)
    assert (reopened.status, entry.fields["order_id"].text) == ("review", "7")
    assert entry.ledger == {"cost_centre": "12"}
    assert not Party.objects.exists()
    assert actions.accept(document, user=clerk).status == "accepted"


def test_rejecting_takes_a_reason_and_can_be_undone(clerk):
    document = seed()
    with pytest.raises(InvalidError):
        actions.reject(document, user=clerk, reason=" ")
    assert actions.reject(document, user=clerk, reason="Spam").rejection_reason == "Spam"
    with pytest.raises(StateError):
        actions.accept(document, user=clerk)
    assert actions.undo(document, user=clerk).status == "review"


def test_an_unreadable_document_can_be_keyed_by_hand(clerk):
    (document,) = intake.upload(ContentFile(b"junk", "a.doc"), user=clerk)
    actions.reject(document, user=clerk, reason="Junk")
    assert actions.undo(document, user=clerk).status == "failed"
    actions.key_by_hand(document, user=clerk)
    today = str(timezone.localdate())
    entry = edited(
        document, number="1", issue_date=today, currency="EUR", total="5", seller_name="A"
    )
    assert actions.accept(document, user=clerk, entry=entry).total == 5


def test_skipped_and_held_documents_are_not_next(clerk, colleague):
    skipped, held, last = seed(), seed(), seed()
    actions.skip(skipped, user=clerk)
    assert actions.hold(held, user=clerk, note="Ask", owner=colleague).hold_owner == colleague
    assert actions.claim_next(clerk) == last
    assert actions.claim_next(colleague) == skipped
    assert actions.claim_next(clerk, besides=[last.pk]) is None
    actions.release(held, user=colleague)
    assert actions.claim_next(clerk, besides=[last.pk]) == held


def test_a_claim_holds_until_it_lapses(clerk, colleague):
    document = seed()
    assert actions.claim(document, user=clerk) is None
    assert actions.claim(document, user=colleague) == clerk
    Document.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert actions.claim_next(colleague) == document


@pytest.mark.django_db(transaction=True)
def test_racing_clerks_get_different_invoices_and_accept_one_once():
    documents = [seed() for _ in range(4)]
    clerks = [create_user(f"clerk{number}") for number in range(4)]
    assert set(in_parallel(actions.claim_next, clerks)) == set(documents)

    outcomes = in_parallel(lambda clerk: actions.accept(documents[0], user=clerk), clerks)
    assert sorted(type(each).__name__ for each in outcomes) == ["Document"] + ["StateError"] * 3
    assert Acceptance.objects.count() == 1


def test_only_an_admin_deletes_and_it_is_recorded(clerk, admin):
    document = actions.accept(seed(number="GONE-1"), user=clerk)
    with pytest.raises(NotAllowedError):
        actions.delete(document, user=clerk)
    actions.delete(document, user=admin)
    assert not (Document.objects.exists() or Reading.objects.exists() or Party.objects.exists())
    event = Event.objects.get(action="deleted", document_id=document.pk, actor="admin")
    assert "GONE-1" in event.note


def test_an_exported_invoice_is_never_deleted(admin):
    document = actions.accept(seed(), user=admin)
    batches.create(user=admin, format="csv", shape=Shape.of())
    actions.undo(document, user=admin)
    assert "reverses" in document.events.last().note
    with pytest.raises(StateError, match="exported"):
        actions.delete(document, user=admin)


def test_bulk_accept_takes_only_what_needs_no_look(clerk, colleague):
    plain, held, claimed = seed(), seed(), seed()
    others = [seed(total="1.00"), seed(payment_method="paid"), seed(number=None)]
    actions.hold(held, user=clerk, note="Ask")
    actions.claim(claimed, user=colleague)
    outcome = actions.bulk("accept", Document.objects.values_list("pk", flat=True), user=clerk)
    assert outcome.done == [plain.pk]
    assert [document for document, _ in outcome.skipped] == [held, claimed, *others]
