from django.contrib.auth.models import User
from django.db import transaction

from extraction.invoice import Invoice
from review import history
from review.actions.guards import for_change
from review.entries import Entry
from review.models import Document, Draft, Event, Reading, Status
from review.summary import summarise


@transaction.atomic
def save_draft(
    document: Document, *, user: User, entry: Entry, revision: int | None = None
) -> Document:
    document = for_change(document, Status.REVIEW, revision=revision)
    baseline = history.record_edits(document, user, entry)
    Draft(document=document, entry=entry.to_json(), baseline=baseline).save()
    summarise(document)
    return document


@transaction.atomic
def key_by_hand(document: Document, *, user: User) -> Document:
    document = for_change(document, Status.FAILED)
    Reading.objects.create(document=document, values=Invoice().to_json())
    document.status = Status.REVIEW
    history.record(document, user, Event.Action.KEYED)
    summarise(document)
    return document
