from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from review import actions, downloads, exports, intake
from review.actions.files import proposed_starts
from review.api import inputs, outputs
from review.api.base import Endpoint
from review.api.corrections import Corrections
from review.api.schema import EXPORT, PDF, file_of
from review.checks import Facts
from review.content import current_entry, current_invoice
from review.errors import InvalidError, StateError
from review.history import history_of
from review.inbox.listing import order_of, search
from review.models import Document
from review.state import flags_of, overview, postings_of, standard_of

_LOOKUPS = {
    "status": "status__in",
    "issued_from": "issue_date__gte",
    "issued_until": "issue_date__lte",
    "due_until": "due_date__lte",
    "received_from": "uploaded_at__gte",
    "accepted_from": "accepted_at__gte",
}


def _change(request: Any = None) -> Callable[[Any], Any]:
    """An action on one document, which answers with the document."""
    described = extend_schema(request=request, responses=outputs.Document)
    return lambda method: described(action(["post"], detail=True)(method))


class Documents(Endpoint):
    # One query, so that the status and the values are of the same moment.
    queryset = Document.objects.select_related("reading", "draft", "acceptance")

    def get_parsers(self) -> list[Any]:
        is_upload = self.action_map.get("post") == "create"
        return [MultiPartParser()] if is_upload else super().get_parsers()

    @extend_schema(parameters=[inputs.Sorted], responses=outputs.ListedDocument(many=True))
    def list(self, request: Request) -> Response:
        """The documents that pass all filters."""
        filters = self.query(inputs.Sorted)
        order = order_of(filters.pop("sort"))
        documents = _filtered(filters).select_related("hold_owner").order_by(*order)
        return self.get_paginated_response([*map(_listed, self.paginate_queryset(documents) or ())])

    @extend_schema(request=inputs.Upload, responses={202: outputs.ListedDocument(many=True)})
    def create(self, request: Request) -> Response:
        """Upload invoices, e-invoices, ZIP archives or mails, in one or more parts named `file`."""
        files = request.FILES.getlist("file")
        if not files:
            raise InvalidError("Send the invoice as multipart form data, in the part `file`.")
        made = [each for file in files for each in intake.upload(file, user=self.user)]
        return Response([*map(_listed, made)], 202)

    @extend_schema(responses=outputs.Document)
    def retrieve(self, request: Request, pk: str) -> Response:
        """The accepted values, else those of the draft, else those that were read."""
        return _detail(self.get_object())

    @extend_schema(request=outputs.Draft, responses=outputs.Document)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Save corrections as the draft."""
        document, corrections = self.get_object(), Corrections.from_json(self.json)
        corrections.check(document)
        return self._do(actions.save_draft, document, **corrections.applied_to(document))

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a document that was never exported. For admins."""
        actions.delete(self.get_object(), user=self.user)
        return Response(status=204)

    @_change(outputs.Accept)
    def accept(self, request: Request, pk: str) -> Response:
        """Accept the invoice, with corrections. `confirm` names the flags to accept over."""
        document, corrections = self.get_object(), Corrections.from_json(self.json)
        form = corrections.applied_to(document)
        return self._do(actions.accept, document, confirm=corrections.confirm, **form)

    @_change(inputs.Reason)
    def reject(self, request: Request, pk: str) -> Response:
        """Reject a document that is in review or has failed."""
        return self._do(actions.reject, **self.body(inputs.Reason))

    @_change(inputs.Revision)
    def undo(self, request: Request, pk: str) -> Response:
        """Take back an accept or a rejection. The next batch reverses an exported invoice."""
        return self._do(actions.undo, **self.body(inputs.Revision))

    @_change(inputs.Reason)
    def void(self, request: Request, pk: str) -> Response:
        """Reject an accepted invoice. The next batch reverses an exported one."""
        return self._do(actions.void, **self.body(inputs.Reason))

    @_change(inputs.Hold)
    def hold(self, request: Request, pk: str) -> Response:
        """Take the document out of the line, for its owner to clear up."""
        return self._do(actions.hold, **self.body(inputs.Hold))

    @_change()
    def release(self, request: Request, pk: str) -> Response:
        """Take the document off hold."""
        return self._do(actions.release)

    @_change()
    def skip(self, request: Request, pk: str) -> Response:
        """Move the document to the back of the line."""
        return self._do(actions.skip)

    @_change()
    def retry(self, request: Request, pk: str) -> Response:
        """Read a failed document again."""
        return self._do(actions.retry)

    @_change()
    def key(self, request: Request, pk: str) -> Response:
        """Put a failed document in review with an empty form."""
        return self._do(actions.key_by_hand)

    @_change(inputs.Password)
    def unlock(self, request: Request, pk: str) -> Response:
        """Read a PDF that needs a password. The password is not kept."""
        return self._do(actions.unlock, **self.body(inputs.Password))

    @_change()
    def claim(self, request: Request, pk: str) -> Response:
        """Keep the document from being handed to a colleague for five minutes."""
        if colleague := actions.claim(document := self.get_object(), user=self.user):
            raise StateError(f"{colleague} is working on it.", status=document.status)
        return _detail(document)

    @_change()
    def unclaim(self, request: Request, pk: str) -> Response:
        """Give up your claim."""
        return self._do(actions.unclaim)

    @extend_schema(request=None, responses={200: outputs.Document, 204: None})
    @action(["post"], detail=False)
    def next(self, request: Request) -> Response:
        """Claim the invoice that has waited longest, if any waits."""
        document = actions.claim_next(self.user)
        return _detail(document) if document else Response(status=204)

    @extend_schema(request=inputs.Split, responses={202: outputs.ListedDocument(many=True)})
    @action(["post"], detail=True)
    def split(self, request: Request, pk: str) -> Response:
        """Make a document of each invoice in the file. The whole is set aside as rejected."""
        document, starts = self.get_object(), self.body(inputs.Split)["starts"]
        starts = proposed_starts(document) if starts is None else starts
        return Response(
            [*map(_listed, actions.split(document, user=self.user, starts=starts))], 202
        )

    @extend_schema(request=inputs.Bulk, responses=outputs.Outcome)
    @action(["post"], detail=False)
    def bulk(self, request: Request) -> Response:
        """One action on many documents. `accept` skips the flagged ones."""
        order = self.body(inputs.Bulk)
        outcome = actions.bulk(user=self.user, **order)
        reasons = dict.fromkeys(order["ids"], "There is no such document.")
        reasons |= {document.pk: reason for document, reason in outcome.skipped}
        skipped = [{"id": pk, "reason": reasons[pk]} for pk in reasons if pk not in outcome.done]
        return Response({"done": outcome.done, "skipped": skipped})

    @extend_schema(parameters=[inputs.Filters, inputs.Table], responses=EXPORT)
    @action(detail=False)
    def export(self, request: Request) -> HttpResponseBase:
        """The accepted invoices that pass the filters. Unlike a batch, this marks nothing."""
        documents = _filtered(self.query(inputs.Filters))
        return downloads.export(exports.of_accepted(documents, **self.query(inputs.Table)))

    @extend_schema(responses=file_of("*/*"))
    @action(detail=True)
    def file(self, request: Request, pk: str) -> HttpResponseBase:
        """The original, byte for byte."""
        return downloads.original(self.get_object())

    @extend_schema(responses=PDF)
    @action(detail=True)
    def pdf(self, request: Request, pk: str) -> HttpResponseBase:
        """The pages that a clerk sees, and that the boxes refer to."""
        return downloads.pages(self.get_object())

    @extend_schema(responses=PDF)
    @action(detail=True)
    def highlighted(self, request: Request, pk: str) -> HttpResponseBase:
        """The pages with the values highlighted."""
        return downloads.highlighted(self.get_object())

    @extend_schema(responses=file_of("application/xml"))
    @action(detail=True)
    def ubl(self, request: Request, pk: str) -> HttpResponseBase:
        """An accepted invoice as UBL 2.1."""
        return downloads.ubl(self.get_object())

    @extend_schema(parameters=[OpenApiParameter("number", int, "path")], responses=outputs.Page)
    @action(detail=True, url_path="pages/(?P<number>[0-9]{1,4})")
    def page(self, request: Request, pk: str, number: str) -> Response:
        """The words that were read on a page."""
        return Response(get_object_or_404(self.get_object().pages, number=number).to_json())

    def _do(
        self, act: Callable[..., object], document: Document | None = None, **arguments: Any
    ) -> Response:
        act(document or self.get_object(), user=self.user, **arguments)
        return _detail(self.get_object())


def _filtered(filters: dict[str, Any]) -> QuerySet[Document]:
    given = {name: value for name, value in filters.items() if value not in (None, [])}
    documents = Document.objects.filter(search(given.pop("q", "")))
    if "exported" in given:
        documents = documents.filter(exported_at__isnull=not given.pop("exported"))
    return documents.filter(**{_LOOKUPS.get(name, name): value for name, value in given.items()})


def _listed(document: Document) -> dict[str, Any]:
    return {**overview(document), **outputs.Summary(document).data, "flags": document.flags}


def _detail(document: Document) -> Response:
    invoice = current_invoice(document)
    return Response(
        {
            **_listed(document),
            **invoice.to_json(),
            "ledger": current_entry(document).ledger,
            "flags": flags_of(Facts.of(document, invoice)),
            "page_count": document.pages.count(),
            "proposed_split": proposed_starts(document),
            "standard": standard_of(document),
            "postings": postings_of(document),
            "history": history_of(document),
        }
    )
