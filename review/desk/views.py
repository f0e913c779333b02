"""The page itself. It loads once; after that, invoices come and go through `commands`."""

from typing import Any, cast

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from review import actions
from review.actions.files import can_split, proposed_starts
from review.desk.layout import layout
from review.models import Document
from review.state import postings_of, standard_of, state, waiting_count


@require_safe
@never_cache
def desk(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(request, get_object_or_404(Document, pk=pk))


@require_safe
@never_cache
def next_in_line(request: HttpRequest) -> HttpResponse:
    document = actions.claim_next(cast(User, request.user))
    return redirect(document) if document else _page(request, None)


@require_safe
@never_cache
def count_in_line(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"waiting": waiting_count()})


def shown(document: Document) -> dict[str, Any]:
    """All that the script needs to put a document on the desk."""
    names = {
        "page": "desk",
        "paper": "desk-paper",
        "original": "document-file",
        "ubl": "document-ubl",
        "csv": "document-csv",
        "highlighted": "document-highlighted",
        "unlock": "document-unlock",
        "split": "document-split",
    }
    return {
        **state(document),
        "urls": {key: reverse(name, args=[document.pk]) for key, name in names.items()},
        "standard": standard_of(document),
        "postings": postings_of(document),
        "can_split": can_split(document),
        "proposed_split": proposed_starts(document),
    }


def _page(request: HttpRequest, document: Document | None) -> HttpResponse:
    start = {
        "layout": layout(),
        "user": request.user.pk,
        "urls": {"next": reverse("desk-next"), "count": reverse("desk-count")},
        "document": shown(document) if document else None,
    }
    owners = User.objects.filter(is_active=True).order_by("username")
    return render(request, "desk/desk.html", {"start": start, "owners": owners})
