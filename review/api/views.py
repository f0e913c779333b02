from collections.abc import Iterable
from typing import Any, cast

from django.contrib.auth.models import User
from django.http import FileResponse, HttpRequest, JsonResponse
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from review import actions, downloads, intake
from review.api.corrections import Corrections
from review.checks import Facts
from review.content import current_entry, current_invoice
from review.errors import GoneError, InvalidError
from review.history import history_of
from review.models import Document
from review.state import flags_of, overview

# What multipart adds around a file.
ENVELOPE_BYTES = 64 * 1024


class AnyAccept(DefaultContentNegotiation):
    """A client that asks for XML or PDF gets its file, or else a refusal in JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class Documents(viewsets.ViewSet):
    content_negotiation_class = AnyAccept
    parser_classes = [MultiPartParser]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # Before anything reads the body, as checking a session's CSRF token does.
        if (length := request.META.get("CONTENT_LENGTH", "")).isdecimal():
            intake.check_size(int(length) - ENVELOPE_BYTES)
        super().initial(request, *args, **kwargs)

    def create(self, request: Request) -> Response:
        files = request.FILES.getlist("file")
        if not files:
            raise InvalidError("Send the invoice as multipart form data, in the part `file`.")
        made = [each for file in files for each in intake.upload(file, user=_user(request))]
        return Response([overview(document) for document in made], 202)

    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(_detail(_document(pk)))

    @action(detail=True, methods=["post"], parser_classes=[JSONParser])
    def accept(self, request: Request, pk: str) -> Response:
        # With no body, the parser is not asked and the data is an empty form.
        corrections = Corrections.from_json(request.data if request.stream else {})
        document = _document(pk)
        document = actions.accept(
            document,
            user=_user(request),
            entry=corrections.applied_to(document),
            confirm=corrections.confirm,
            # The corrections were laid over this revision.
            revision=document.revision if corrections.revision is None else corrections.revision,
        )
        return Response(_detail(document))

    @action(detail=True)
    def file(self, request: Request, pk: str) -> FileResponse:
        return downloads.original(_document(pk))

    @action(detail=True)
    def ubl(self, request: Request, pk: str) -> FileResponse:
        return downloads.ubl(_document(pk))


def _document(pk: str) -> Document:
    # One query, so that the status and the values are of the same moment.
    documents = Document.objects.select_related("reading", "draft", "acceptance")
    return get_object_or_404(documents, pk=pk)


def _user(request: Request) -> User:
    return cast(User, request.user)


def _detail(document: Document) -> dict[str, Any]:
    invoice = current_invoice(document)
    return {
        **overview(document),
        **invoice.to_json(),
        "ledger": current_entry(document).ledger,
        "flags": flags_of(Facts.of(document, invoice)),
        "history": history_of(document),
    }


def not_found(request: HttpRequest) -> JsonResponse:
    error = GoneError("The API has no such address. Each of its addresses ends with a slash.")
    return JsonResponse(error.to_json(), status=error.status)
