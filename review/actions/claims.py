"""Handing out waiting documents, so that two clerks do not work on the same one."""

from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from review import history
from review.actions.guards import for_change
from review.models import Document, Event, Status

# An open page renews its claim, so this only bounds the wait after a closed laptop.
CLAIM = timedelta(minutes=5)


def in_line() -> QuerySet[Document]:
    # `on_hold=False` would become NOT, for which SQLite uses no index.
    return Document.objects.filter(status=Status.REVIEW, on_hold__in=[False])


def claim_next(user: User, *, besides: Iterable[int] = ()) -> Document | None:
    free = in_line().filter(_free_for(user)).exclude(pk__in=besides).order_by("in_line_since")
    while document := free.first():
        if _take(document, user):
            document.refresh_from_db()
            return document
    return None


def claim(document: Document, *, user: User) -> User | None:
    """Take or renew the claim. Returns the colleague who has it instead, if one does."""
    if _take(document, user):
        return None
    taken = Document.objects.filter(pk=document.pk, status=Status.REVIEW).first()
    return taken.claimed_by if taken else None


def unclaim(document: Document, *, user: User) -> None:
    Document.objects.filter(pk=document.pk, claimed_by=user).update(
        claimed_by=None, claimed_until=None
    )


@transaction.atomic
def skip(document: Document, *, user: User) -> Document:
    document = for_change(document, Status.REVIEW, Status.FAILED)
    # The revision stays: a skip changes nothing that a colleague's save could overwrite.
    Document.objects.filter(pk=document.pk).update(in_line_since=timezone.now())
    unclaim(document, user=user)
    history.record(document, user, Event.Action.SKIPPED)
    document.refresh_from_db()
    return document


def _free_for(user: User) -> Q:
    return Q(claimed_by=None) | Q(claimed_by=user) | Q(claimed_until__lte=timezone.now())


def _take(document: Document, user: User) -> bool:
    """One conditional update, which only one of two racing clerks can win."""
    free = Document.objects.filter(_free_for(user), pk=document.pk, status=Status.REVIEW)
    return bool(free.update(claimed_by=user, claimed_until=timezone.now() + CLAIM))
