from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from review import history, journal, webhooks
from review.actions.claims import CLAIM
from review.actions.guards import for_change, take_off_desk
from review.actions.triage import reject
from review.checks import Facts, check
from review.content import corrections, current_entry, parsed, proposal_of, settled
from review.entries import Entry
from review.errors import InvalidError, UnconfirmedError
from review.learning import learn, unlearn
from review.models import Acceptance, Document, Draft, Event, Policy, Status
from review.summary import save_summary, summarise


@transaction.atomic
def accept(
    document: Document,
    *,
    user: User | None,
    entry: Entry | None = None,
    confirm: Collection[str] = (),
    revision: int | None = None,
    unflagged_only: bool = False,
) -> Document:
    """Accept `entry`, or else the form as it stands. With no user, the accept is automatic."""
    Policy.lock()
    document = for_change(document, Status.REVIEW, revision=revision)
    entry = entry or current_entry(document)
    typed = parsed(document, entry)
    if typed.problems:
        raise InvalidError.of(typed.problems)

    invoice = settled(typed.invoice)
    flags = check(Facts.of(document, invoice))
    serious = [flag for flag in flags if flag.needs_confirmation or unflagged_only]
    if unconfirmed := [flag.to_json() for flag in serious if flag.code not in confirm]:
        raise UnconfirmedError(unconfirmed)

    history.record_edits(document, user, entry)
    for flag in serious:
        history.record(document, user, Event.Action.CONFIRMED, f"{flag.title}: {flag.message}")
    history.record(document, user, Event.Action.ACCEPTED, "" if user else "Automatically")
    if hasattr(document, "draft"):
        document.draft.delete()
    acceptance = Acceptance.objects.create(
        document=document,
        values=invoice.to_json(),
        ledger={name: code for name, code in entry.ledger.items() if code},
        accepted_by=user,
        automatic=user is None,
        corrected=" ".join(corrections(proposal_of(document), invoice)),
    )
    learn(acceptance)
    document.status, document.accepted_at = Status.ACCEPTED, timezone.now()
    take_off_desk(document)
    save_summary(Facts.of(document, invoice), flags)
    journal.post(acceptance)
    webhooks.announce("accepted", document)
    return Document.objects.get(pk=document.pk)


@transaction.atomic
def undo(document: Document, *, user: User, revision: int | None = None) -> Document:
    """Take back an accept or a rejection. Accepted values stay in the form, as its draft."""
    Policy.lock()
    document = for_change(document, Status.ACCEPTED, Status.REJECTED, revision=revision)
    if document.status == Status.ACCEPTED:
        Draft(document=document, entry=current_entry(document).to_json()).save()
        note = "The next batch reverses its export." if journal.withdraw(document) else ""
        unlearn(document)
        history.record(document, user, Event.Action.UNDONE, note)
    else:
        history.record(document, user, Event.Action.REOPENED)
    document.status = Status.REVIEW if hasattr(document, "reading") else Status.FAILED
    document.accepted_at, document.rejection_reason = None, ""
    document.claimed_by, document.claimed_until = user, timezone.now() + CLAIM
    summarise(document)
    return Document.objects.get(pk=document.pk)


@transaction.atomic
def void(document: Document, *, user: User, reason: str, revision: int | None = None) -> Document:
    """Reject an invoice that was accepted."""
    Policy.lock()
    for_change(document, Status.ACCEPTED, revision=revision)
    return reject(undo(document, user=user), user=user, reason=reason)
