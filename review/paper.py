"""What is read and shown of a document. The original itself is never changed."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.reading.formats import PDF, XML
from extraction.reading.pdf import load_page, open_pdf, render
from extraction.ubl import attached_pdf, read_e_invoice
from review import renditions, storage
from review.models import Document, UnlockedCopy

THUMBNAIL_PIXELS = 500_000


@contextmanager
def readable(document: Document) -> Iterator[Path]:
    """The file for the engine: without its password and, for a part of a split, only its pages."""
    with ExitStack() as stack:
        if unlocked := UnlockedCopy.objects.filter(pk=document.sha256).first():
            path = stack.enter_context(_temporary(bytes(unlocked.content)))
        else:
            path = stack.enter_context(storage.local_path(document))
        if document.first_page and document.last_page:
            if document.media_type != PDF:
                path = stack.enter_context(renditions.of_picture(document))
            part = _pages(path, range(document.first_page - 1, document.last_page))
            path = stack.enter_context(_temporary(part))
        yield path


def as_pdf(document: Document) -> IO[bytes]:
    """The pages that the boxes refer to. Raises `UnreadableError` or `FileNotFoundError`."""
    with readable(document) as path:
        if document.media_type == PDF or document.first_page:
            # An open file outlasts its name, should that be a temporary one.
            return path.open("rb")
        if document.media_type == XML:
            return BytesIO(_e_invoice_as_pdf(document, path.read_bytes()))
    with renditions.of_picture(document) as path:
        return path.open("rb")


def _e_invoice_as_pdf(document: Document, data: bytes) -> bytes:
    # An e-invoice has pages only where its attachment was read as the printed invoice.
    if document.pages.exists() and (attached := attached_pdf(data)):
        return attached
    from review.printout import printout

    return printout(read_e_invoice(data))


@contextmanager
def opened(document: Document) -> Iterator[pdfium.PdfDocument]:
    with as_pdf(document) as file, NamedTemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        copy.flush()
        with open_pdf(Path(copy.name), None) as pdf:
            yield pdf


def thumbnail(document: Document, number: int) -> bytes:
    with opened(document) as pdf, closing(load_page(pdf, number - 1)) as page:
        render(page, THUMBNAIL_PIXELS).save(output := BytesIO(), "JPEG", quality=80)
    return output.getvalue()


def without_password(document: Document, password: str) -> bytes:
    with storage.local_path(document) as path, open_pdf(path, password) as pdf:
        return saved(pdf)


def saved(pdf: pdfium.PdfDocument) -> bytes:
    pdf.save(output := BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
    return output.getvalue()


def _pages(path: Path, indexes: range) -> bytes:
    with open_pdf(path, None) as whole, closing(pdfium.PdfDocument.new()) as part:
        part.import_pages(whole, list(indexes))
        return saved(part)


@contextmanager
def _temporary(content: bytes) -> Iterator[Path]:
    with NamedTemporaryFile() as file:
        file.write(content)
        file.flush()
        yield Path(file.name)
