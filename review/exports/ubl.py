"""Postings as UBL files, and as a ZIP of those with their originals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from mimetypes import guess_extension
from stat import S_IFREG

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.text import slugify
from stream_zip import ZIP_AUTO, MemberFile, stream_zip

from extraction.invoice import Value
from extraction.ubl import to_ubl
from review import storage
from review.journal import invoice_of
from review.models import Posting

_EXTENSIONS = {"application/xml": ".xml", "image/webp": ".webp"}
_MODE = S_IFREG | 0o644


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
    return iter(stream_zip(_members(postings, made), extended_timestamps=False))


def _members(postings: Iterable[Posting], made: datetime) -> Iterator[MemberFile]:
    for posting in postings:
        stem, document, ubl = file_stem(posting), posting.document, ubl_of(posting)
        yield f"{stem}.xml", made, _MODE, ZIP_AUTO(len(ubl)), [ubl]
        if not posting.reverses:
            kind = document.media_type
            name = f"originals/{stem}{_EXTENSIONS.get(kind) or guess_extension(kind) or ''}"
            try:
                file = default_storage.open(storage.name_for(document.sha256))
            except FileNotFoundError:
                name += "-MISSING.txt"
                file = ContentFile(b"The server has lost this original.\n")
            with file:
                # PDFs and pictures are compressed already.
                yield name, made, _MODE, ZIP_AUTO(file.size, level=0), file.chunks()
