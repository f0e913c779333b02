"""What the viewer shows: the file as a PDF, and the words on its pages."""

from collections.abc import Iterator
from typing import cast

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import etag, require_safe

from extraction.document import Line
from extraction.fields import Field, Kind
from extraction.parsers import parse
from extraction.parsers.conventions import Conventions
from review import downloads
from review.content import conventions_of
from review.errors import ReviewError
from review.models import Document, Page

# The most words that one value of a kind is printed in. Any run of words passes for the others.
MAX_WORDS = {"date": 6, "amount": 4, "quantity": 2, "percent": 2, "iban": 9, "tax_id": 6}
# A wider gap, in heights of the text, parts two columns.
WORD_GAP = 0.7


def _version(request: HttpRequest, pk: int) -> str:
    """What is shown of a locked PDF or an e-invoice changes once it is read."""
    document = get_object_or_404(Document, pk=pk)
    return f"{document.sha256}-{document.first_page}-{document.pages.exists()}"


@require_safe
@cache_control(private=True, no_cache=True)
@etag(_version)
def pdf(request: HttpRequest, pk: int) -> HttpResponseBase:
    """Has no content where the file cannot be shown."""
    try:
        return downloads.pages(get_object_or_404(Document, pk=pk))
    except ReviewError:
        return HttpResponse(status=204)


@require_safe
@cache_control(private=True, no_store=True)
def words(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    page = Page.objects.filter(document=pk, number=number).first()
    return JsonResponse(page.to_json() if page else {"turn": 0, "lines": []})


@require_safe
def whole_value(request: HttpRequest, pk: int, number: int, index: int, kind: str) -> HttpResponse:
    """The indexes of the words that make one value with a clicked word."""
    page = get_object_or_404(Page, document=pk, number=number)
    first = 0
    for line in page.read().lines:
        if index < first + len(line):
            span = value_around(line, index - first, kind, conventions_of(page.document))
            return JsonResponse({"words": [first + each for each in span]})
        first += len(line)
    raise Http404


def value_around(line: Line, clicked: int, kind: str, conventions: Conventions) -> range:
    """The longest run of words around the clicked one that reads as a value of this kind."""
    if kind in MAX_WORDS:
        field = Field("", "", cast(Kind, kind), "document")
        for span in _spans(line, clicked, MAX_WORDS[kind]):
            if parse(field, " ".join(line[each].text for each in span), conventions):
                return span
    return range(clicked, clicked + 1)


def _spans(line: Line, clicked: int, longest: int) -> Iterator[range]:
    def joined(index: int) -> bool:
        before, word = line[index - 1], line[index]
        return word.left - before.right <= WORD_GAP * (word.bottom - word.top)

    for length in range(longest, 1, -1):
        for start in range(max(clicked - length + 1, 0), min(clicked, len(line) - length) + 1):
            span = range(start, start + length)
            if all(map(joined, span[1:])):
                yield span
