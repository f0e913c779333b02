"""One document's files, for the pages."""

from collections.abc import Callable
from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from review import downloads, exports
from review.errors import ReviewError
from review.models import Document

KINDS: dict[str, Callable[[Document, User], HttpResponseBase]] = {
    "file": lambda document, _: downloads.original(document),
    "ubl": downloads.ubl,
    "csv": lambda document, user: downloads.csv(
        exports.only(document), user, exports.file_stem(document)
    ),
}


@require_GET
@never_cache
def download(request: HttpRequest, pk: int, kind: str) -> HttpResponseBase:
    document = get_object_or_404(Document, pk=pk)
    try:
        return KINDS[kind](document, cast(User, request.user))
    except ReviewError as error:
        messages.error(request, error.message)
        return redirect(document)
