"""One action on many documents. Each stands or falls alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django.contrib.auth.models import User

from review.actions.accepting import accept
from review.actions.triage import delete, hold, reject, release, retry
from review.errors import InvalidError, ReviewError, StateError, UnconfirmedError
from review.models import Document

ACTIONS = ("accept", "reject", "hold", "release", "retry", "delete")


@dataclass
class Outcome:
    done: list[int] = field(default_factory=list)
    skipped: list[tuple[Document, str]] = field(default_factory=list)


def bulk(
    action: str, ids: Iterable[int], *, user: User, note: str = "", owner: User | None = None
) -> Outcome:
    actions: dict[str, Callable[[Document], object]] = {
        "accept": lambda document: _accept_unseen(document, user),
        "reject": lambda document: reject(document, user=user, reason=note),
        "hold": lambda document: hold(document, user=user, note=note, owner=owner),
        "release": lambda document: release(document, user=user),
        "retry": lambda document: retry(document, user=user),
        "delete": lambda document: delete(document, user=user),
    }
    if action not in actions:
        raise InvalidError(f"The action must be one of: {', '.join(actions)}.")
    outcome = Outcome()
    for document in Document.objects.filter(pk__in=ids).order_by("pk"):
        try:
            actions[action](document)
        except ReviewError as error:
            outcome.skipped.append((document, error.message))
        else:
            outcome.done.append(document.pk)
    return outcome


def _accept_unseen(document: Document, user: User) -> None:
    if document.on_hold:
        raise StateError("It is on hold.")
    if document.is_claimed and document.claimed_by != user:
        raise StateError(f"{document.claimed_by} is working on it.")
    try:
        accept(document, user=user, revision=document.revision, unflagged_only=True)
    except UnconfirmedError as error:
        raise StateError(f"It is flagged: {error.titles}.") from error
