"""Accepted invoices on their way to the ledger. Pages, API and the command all export here."""

from collections.abc import Iterator
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import slugify

from extraction.ubl import to_ubl
from review import history
from review.errors import StateError
from review.exports.table import csv_lines
from review.models import Acceptance, Document, Event, Status

CHUNK = 500
# Excel takes a CSV file for UTF-8 only if it begins with this.
BYTE_ORDER_MARK = "\ufeff"


def export_csv(documents: QuerySet[Document], *, user: User | None) -> Iterator[str]:
    return csv_lines(_taken(documents, user))


def export_ubl_zip(documents: QuerySet[Document], file: IO[bytes], *, user: User | None) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for acceptance in _taken(documents, user):
            archive.writestr(f"{file_stem(acceptance.document)}.xml", _ubl(acceptance))


@transaction.atomic
def export_ubl(document: Document, *, user: User) -> bytes:
    (acceptance,) = _taken(only(document), user)
    return _ubl(acceptance)


def only(document: Document) -> QuerySet[Document]:
    """One document, to export. Raises `StateError` unless it is accepted."""
    accepted = Document.objects.filter(pk=document.pk, status=Status.ACCEPTED)
    if not accepted.exists():
        raise StateError("Only an accepted invoice can be exported.", status=document.status)
    return accepted


def file_stem(document: Document) -> str:
    return slugify(f"{document.pk} {document.seller_name[:40]} {document.number[:40]}")


def _ubl(acceptance: Acceptance) -> bytes:
    warning = "The bank account has not been verified with the supplier."
    return to_ubl(acceptance.invoice, note=warning if acceptance.has_unverified_account else "")


def _taken(documents: QuerySet[Document], user: User | None) -> Iterator[Acceptance]:
    """The accepted ones, a chunk at a time. Each is marked as exported before it leaves."""
    accepted = documents.filter(status=Status.ACCEPTED).order_by("pk")
    ids = list(accepted.values_list("pk", flat=True))
    for start in range(0, len(ids), CHUNK):
        chunk = Acceptance.objects.filter(pk__in=ids[start : start + CHUNK])
        _mark_exported(chunk, user)
        yield from chunk.select_related("document").prefetch_related("accounts").order_by("pk")


@transaction.atomic
def _mark_exported(chunk: QuerySet[Acceptance], user: User | None) -> None:
    new = Document.objects.filter(pk__in=chunk.values("pk"), exported_at=None)
    ids = list(new.select_for_update().values_list("pk", flat=True))
    Document.objects.filter(pk__in=ids).update(exported_at=timezone.now())
    Event.objects.bulk_create(history.event(pk, user, Event.Action.EXPORTED) for pk in ids)
