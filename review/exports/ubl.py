"""Postings as UBL files, and as a ZIP of those with their originals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from mimetypes import guess_extension
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.text import slugify

from extraction.invoice import Value
from extraction.ubl import to_ubl
from review import storage
from review.journal import invoice_of
from review.models import Posting

_EXTENSIONS = {"application/xml": ".xml", "image/webp": ".webp"}


def ubl_of(posting: Posting) -> bytes:
    """The reversal of an invoice is a credit note that names it, and the other way round."""
    invoice, notes = invoice_of(posting), []
    if posting.reverses:
        opposite = Value("invoice" if invoice.is_credit_note else "credit_note")
        changes = {"document_type": opposite, "original_invoice": invoice.fields["number"]}
        invoice = replace(invoice, fields={**invoice.fields, **changes})
        notes.append(f"Reverses what was exported in batch {posting.reverses.batch_id}.")
    if posting.account_unverified:
        notes.append("The bank account has not been verified with the supplier.")
    return to_ubl(invoice, note=" ".join(notes))


def file_stem(posting: Posting) -> str:
    seller, number = (posting.values["fields"].get(name, "") for name in ("seller_name", "number"))
    kind = "" if posting.kind == Posting.Kind.ORIGINAL else posting.kind
    return slugify(f"{posting.document_id} {seller[:40]} {number[:40]} {kind}")


def zip_chunks(postings: Iterable[Posting], made: datetime) -> Iterator[bytes]:
    pipe = _Pipe()

    def add(name: str, chunks: Iterable[bytes], compression: int) -> Iterator[bytes]:
        member = ZipInfo(name, made.timetuple()[:6])
        member.external_attr, member.compress_type = 0o644 << 16, compression
        with archive.open(member, "w") as entry:
            for chunk in chunks:
                entry.write(chunk)
                yield pipe.drain()

    with ZipFile(pipe, "w") as archive:
        for posting in postings:
            stem, document = file_stem(posting), posting.document
            yield from add(f"{stem}.xml", [ubl_of(posting)], ZIP_DEFLATED)
            if not posting.reverses:
                kind = document.media_type
                name = f"originals/{stem}{_EXTENSIONS.get(kind) or guess_extension(kind) or ''}"
                try:
                    file = default_storage.open(storage.name_for(document.sha256))
                except FileNotFoundError:
                    name += "-MISSING.txt"
                    file = ContentFile(b"The server has lost this original.\n")
                with file:
                    yield from add(name, file.chunks(), ZIP_STORED)
    yield pipe.drain()


class _Pipe:
    """Holds what the archive has written until it is sent."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self._chunks.append(data)
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def drain(self) -> bytes:
        data, self._chunks = b"".join(self._chunks), []
        return data
