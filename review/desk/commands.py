"""What the page asks of the server, as JSON. The work is done by `review.actions`."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST
from rest_framework import serializers

from review import actions, memory
from review.desk.views import shown
from review.entries import Entry
from review.errors import InvalidError, ReviewError
from review.models import Document, Status
from review.proposals import propose
from review.state import preview, waiting_count

# Room for the longest form that `Entry` takes, which Django's own limit has not.
MAX_BYTES = 20_000_000

Answer = dict[str, Any]


class Body(serializers.Serializer[Any]):
    revision = serializers.IntegerField(default=None)
    entry = serializers.JSONField(default=None)
    confirm = serializers.ListField(child=serializers.CharField(), default=list)
    note = serializers.CharField(default="", allow_blank=True)
    owner = serializers.PrimaryKeyRelatedField(
        queryset=User.objects.filter(is_active=True), default=None, allow_null=True
    )
    # The document that the page has claimed ahead.
    upcoming = serializers.IntegerField(default=None, allow_null=True, max_value=2**63 - 1)


@dataclass(frozen=True)
class Order:
    document: Document
    user: User
    revision: int | None
    entry: Any
    confirm: list[str]
    note: str
    owner: User | None
    upcoming: int | None


@require_POST
def run(request: HttpRequest, pk: int, command: str) -> JsonResponse:
    """A refusal is part of a clerk's day, so it is an answer with an `error` and status 200."""
    if command not in COMMANDS:
        raise Http404
    document = get_object_or_404(Document, pk=pk)
    try:
        order = Order(document, cast(User, request.user), **_read_body(request))
        return JsonResponse(COMMANDS[command](order))
    except ReviewError as error:
        return JsonResponse(error.to_json())


def _read_body(request: HttpRequest) -> dict[str, Any]:
    try:
        body = Body(data=json.loads(request.read(MAX_BYTES)))
    except ValueError as error:
        raise InvalidError(f"The request is not JSON of at most {MAX_BYTES:,} bytes.") from error
    if not body.is_valid():
        raise InvalidError(f"The request has a wrong {', '.join(body.errors)}.")
    return dict(body.validated_data)


def _stay(order: Order) -> Answer:
    """Keep the claim, and claim one more so that the page can have it drawn in advance."""
    document, user = order.document, order.user
    colleague = upcoming = None
    if document.status == Status.REVIEW:
        colleague = actions.claim(document, user=user)
        upcoming = actions.claim_next(user, besides=[document.pk])
    if not upcoming or upcoming.pk != order.upcoming:
        _give_up_upcoming(order)
    return {
        "revision": document.revision,
        "status": document.status,
        "colleague": colleague and colleague.get_username(),
        "waiting": waiting_count(),
        "upcoming": upcoming
        and {"id": upcoming.pk, "paper": reverse("desk-paper", args=[upcoming.pk])},
    }


def _leave(order: Order) -> Answer:
    actions.unclaim(order.document, user=order.user)
    _give_up_upcoming(order)
    return {}


def _give_up_upcoming(order: Order) -> None:
    if order.upcoming not in (None, order.document.pk):
        actions.unclaim(Document(pk=order.upcoming), user=order.user)


def _save(order: Order) -> Answer:
    entry = Entry.from_json(order.entry)
    saved = actions.save_draft(
        order.document, user=order.user, entry=entry, revision=order.revision
    )
    return {"revision": saved.revision, **preview(saved, entry)}


def _accept(order: Order) -> Document:
    return actions.accept(
        order.document,
        user=order.user,
        entry=Entry.from_json(order.entry),
        confirm=order.confirm,
        revision=order.revision,
    )


def _reject(order: Order) -> Document:
    return actions.reject(
        order.document, user=order.user, reason=order.note, revision=order.revision
    )


def _void(order: Order) -> Document:
    return actions.void(order.document, user=order.user, reason=order.note, revision=order.revision)


def _hold(order: Order) -> Document:
    return actions.hold(order.document, user=order.user, note=order.note, owner=order.owner)


def _undo(order: Order) -> Document:
    return actions.undo(order.document, user=order.user, revision=order.revision)


def _plain(action: Callable[..., Document]) -> Callable[[Order], Document]:
    return lambda order: action(order.document, user=order.user)


def _then_show(step: Callable[[Order], Document]) -> Callable[[Order], Answer]:
    return lambda order: {"document": shown(step(order))}


def _then_proceed(step: Callable[[Order], Document]) -> Callable[[Order], Answer]:
    def command(order: Order) -> Answer:
        done = step(order)
        following = actions.claim_next(order.user, besides=[done.pk])
        if following and not hasattr(following, "draft"):
            memory.await_correction(done, following)
            # It was claimed ahead, so the workers have left its form as it was.
            propose(following)
        return {"revision": done.revision, "document": following and shown(following)}

    return command


COMMANDS: dict[str, Callable[[Order], Answer]] = {
    "stay": _stay,
    "leave": _leave,
    "save": _save,
    "look": _then_show(lambda order: order.document),
    "undo": _then_show(_undo),
    "void": _then_show(_void),
    "release": _then_show(_plain(actions.release)),
    "retry": _then_show(_plain(actions.retry)),
    "key": _then_show(_plain(actions.key_by_hand)),
    "accept": _then_proceed(_accept),
    "reject": _then_proceed(_reject),
    "hold": _then_proceed(_hold),
    "skip": _then_proceed(_plain(actions.skip)),
}
