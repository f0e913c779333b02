"""What is done with a document that is not to be accepted, or not yet."""

from django.contrib.auth.models import User
from django.db import transaction

from review import history, journal, queues, storage
from review.actions.guards import for_change, require_admin, required_note, take_off_desk
from review.errors import StateError
from review.learning import unlearn
from review.models import Document, Event, Policy, Status
from review.summary import duplicates_of, recheck, summarise


@transaction.atomic
def reject(document: Document, *, user: User, reason: str, revision: int | None = None) -> Document:
    document = for_change(document, Status.REVIEW, Status.FAILED, revision=revision)
    document.rejection_reason = required_note(reason, "Give a reason for rejecting.")
    document.status = Status.REJECTED
    take_off_desk(document)
    history.record(document, user, Event.Action.REJECTED, document.rejection_reason)
    summarise(document)
    return document


@transaction.atomic
def hold(document: Document, *, user: User, note: str, owner: User | None = None) -> Document:
    """Take a document out of the line. Its owner, by default the user, is to clear it up."""
    document = for_change(document, Status.REVIEW)
    take_off_desk(document)
    document.hold_note = required_note(note, "Say what the document is waiting for.")
    document.on_hold, document.hold_owner = True, owner or user
    document.save()
    history.record(document, user, Event.Action.HELD, f"For {owner or user}: {document.hold_note}")
    return document


@transaction.atomic
def release(document: Document, *, user: User) -> Document:
    document = for_change(document, Status.REVIEW)
    if not document.on_hold:
        raise StateError("This document is not on hold.")
    document.on_hold, document.hold_note, document.hold_owner = False, "", None
    document.save()
    history.record(document, user, Event.Action.RELEASED)
    return document


@transaction.atomic
def retry(document: Document, *, user: User) -> Document:
    document = for_change(document, Status.FAILED)
    document.status, document.attempts = Status.QUEUED, 0
    document.error_code = document.error_message = ""
    document.save()
    history.record(document, user, Event.Action.RETRIED)
    queues.read_one(needs_ocr=document.needs_ocr)
    return document


@transaction.atomic
def delete(document: Document, *, user: User) -> None:
    require_admin(user, "delete a document")
    Policy.lock()
    document = for_change(document)
    if document.exported_at:
        raise StateError("This document has been exported, so it is kept.")
    if document.status == Status.ACCEPTED:
        journal.withdraw(document)
        unlearn(document)
    what = (document.name, document.seller_name, document.number, f"SHA-256 {document.sha256}")
    history.record(document, user, Event.Action.DELETED, ", ".join(filter(None, what)))
    document.delete()
    recheck(Document.objects.filter(pk__in=duplicates_of(document)))
    transaction.on_commit(lambda: storage.discard_if_unused(document.sha256))
