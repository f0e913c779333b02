"""One document's files, and the pages for its password and for splitting it."""

from collections.abc import Callable
from functools import partial
from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods

from extraction.errors import UnreadableError
from review import actions, downloads, paper
from review.actions.files import can_split, needs_password, proposed_starts
from review.errors import ReviewError
from review.exports.views import usual_shape
from review.models import Document, Page

KINDS = ("file", "highlighted", "ubl", "csv")


@require_GET
@never_cache
def download(request: HttpRequest, pk: int, kind: str) -> HttpResponseBase:
    document = get_object_or_404(Document, pk=pk)
    ways: dict[str, Callable[[Document], HttpResponseBase]] = {
        "file": downloads.original,
        "highlighted": downloads.highlighted,
        "ubl": downloads.ubl,
        "csv": partial(downloads.csv, shape=usual_shape(request)),
    }
    try:
        return ways[kind](document)
    except ReviewError as error:
        messages.error(request, error.message)
        return redirect(document)


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters()
def unlock(request: HttpRequest, pk: int) -> HttpResponse:
    document, refusal = get_object_or_404(Document, pk=pk), ""
    if not needs_password(document):
        return redirect(document)
    if request.method == "POST":
        password = request.POST.get("password", "")
        try:
            return redirect(
                actions.unlock(document, user=cast(User, request.user), password=password)
            )
        except ReviewError as error:
            refusal = error.message
    return render(request, "review/unlock.html", {"document": document, "refusal": refusal})


@require_http_methods(["GET", "POST"])
def split(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    if not can_split(document):
        return redirect(document)
    numbers = list(document.pages.values_list("number", flat=True))
    starts = proposed = proposed_starts(document)
    if request.method == "POST":
        starts = [each for each in numbers if str(each) in request.POST.getlist("starts")]
        try:
            parts = actions.split(document, user=cast(User, request.user), starts=starts)
        except ReviewError as error:
            messages.error(request, error.message)
        else:
            messages.success(request, f"Split “{document.name}” into {len(parts)} documents.")
            return redirect("inbox")
    context = {"document": document, "numbers": numbers, "starts": starts, "proposed": proposed}
    return render(request, "review/split.html", context)


@require_GET
@cache_control(private=True, max_age=600)
def thumbnail(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    page = get_object_or_404(Page, document=pk, number=number)
    try:
        return HttpResponse(paper.thumbnail(page.document, number), content_type="image/jpeg")
    except (UnreadableError, FileNotFoundError) as error:
        raise Http404 from error
