"""What every action does first."""

from django.contrib.auth.models import User

from review.errors import GoneError, InvalidError, NotAllowedError, StaleError, StateError
from review.history import SYSTEM
from review.models import Document
from review.text import printable

MAX_NOTE = 2_000
_IS = {"review": "is waiting for review", "reading": "is being read", "failed": "could not be read"}


def for_change(document: Document, *statuses: str, revision: int | None = None) -> Document:
    """The document as it is now, locked, with its next revision. No statuses means any."""
    current = Document.objects.select_for_update().filter(pk=document.pk).first()
    if current is None:
        raise GoneError("This document has been deleted.")
    if revision is not None and revision != current.revision:
        last = current.events.last()
        who = last.actor if last else SYSTEM
        raise StaleError(
            f"{who} changed this document after you opened it.",
            revision=current.revision,
            status=current.status,
        )
    if statuses and current.status not in statuses:
        state = _IS.get(current.status, f"is {current.status}")
        raise StateError(f"This document {state}.", status=current.status)
    current.revision += 1
    return current


def required_note(text: str, request: str) -> str:
    note = printable(text).strip()
    if not note:
        raise InvalidError(request)
    if len(note) > MAX_NOTE:
        raise InvalidError(f"A note has at most {MAX_NOTE:,} characters.")
    return note


def require_admin(user: User, what: str) -> None:
    if not user.is_staff:
        raise NotAllowedError(f"Only an admin can {what}.")


def take_off_desk(document: Document) -> None:
    document.claimed_by = document.claimed_until = document.hold_owner = None
    document.on_hold, document.hold_note = False, ""
