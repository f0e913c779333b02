"""Accepted invoices as files. Pages, API and the command all export here.

Writing a file changes nothing. Only `batches.create` marks invoices as exported.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice

from django.db.models import QuerySet
from django.utils import timezone

from review.errors import StateError
from review.exports.sheets import csv_lines, xlsx_chunks
from review.exports.table import Shape
from review.exports.ubl import zip_chunks
from review.journal import posting_of
from review.models import Acceptance, Batch, Document, Posting, Status

CHUNK = 500
# Excel takes a CSV file for UTF-8 only if it begins with this.
BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class Format:
    label: str
    extension: str
    media_type: str


FORMATS = {
    "csv": Format("CSV", "csv", "text/csv; charset=utf-8"),
    "xlsx": Format(
        "Excel", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    ),
    "ubl": Format("UBL and originals", "zip", "application/zip"),
}


@dataclass(frozen=True)
class Export:
    """It can be written once, and holds a chunk of invoices at a time."""

    postings: Iterable[Posting]
    format: str
    shape: Shape
    made: datetime
    stem: str

    @property
    def file_name(self) -> str:
        return f"{self.stem}.{FORMATS[self.format].extension}"

    def chunks(self) -> Iterator[bytes]:
        if self.format == "ubl":
            return zip_chunks(self.postings, self.made)
        if self.format == "xlsx":
            return xlsx_chunks(self.postings, self.shape, self.made)
        lines = chain([BYTE_ORDER_MARK], csv_lines(self.postings, self.shape))
        return iter(lambda: "".join(islice(lines, CHUNK)).encode(), b"")


def of_accepted(documents: QuerySet[Document], format: str, shape: Shape, stem: str = "") -> Export:
    """The accepted ones as they stand now, whether they were exported or not."""
    stem = stem or f"invoices-{timezone.localdate()}"
    return Export(_current(documents), format, shape, timezone.now(), stem)


def of_batch(batch: Batch, format: str | None = None) -> Export:
    shape, stem = Shape(**batch.shape), f"batch-{batch.pk}"
    return Export(_posted(batch), format or batch.format, shape, batch.created_at, stem)


def current_posting(document: Document) -> Posting:
    for posting in _current(Document.objects.filter(pk=document.pk)):
        return posting
    raise StateError("Only an accepted invoice can be exported.", status=document.status)


def _current(documents: QuerySet[Document]) -> Iterator[Posting]:
    for ids in _id_chunks(documents.filter(status=Status.ACCEPTED)):
        chunk = Acceptance.objects.filter(pk__in=ids)
        unverified = set(chunk.filter(accounts__trusted=False).values_list("pk", flat=True))
        for acceptance in chunk.select_related("document").order_by("pk"):
            posting = posting_of(acceptance)
            posting.account_unverified = acceptance.pk in unverified
            yield posting


def _posted(batch: Batch) -> Iterator[Posting]:
    for ids in _id_chunks(batch.postings.all()):
        chunk = Posting.objects.filter(pk__in=ids).select_related("document", "reverses")
        yield from chunk.order_by("pk")


def _id_chunks(rows: QuerySet[Document] | QuerySet[Posting]) -> Iterator[list[int]]:
    """No cursor stays open while a slow client downloads."""
    ids = list(rows.order_by("pk").values_list("pk", flat=True))
    return (ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK))
