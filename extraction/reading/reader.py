"""Reading a file page by page, each in the cheapest way that gives its words."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import pypdfium2 as pdfium

from extraction.document import Document, Page
from extraction.reading.formats import PDF, sniff
from extraction.reading.geometry import A4
from extraction.reading.pdf import damaged, load_page, open_pdf
from extraction.reading.pdf_page import PageReading, page_needs_ocr, read_page, read_page_again
from extraction.reading.pictures import picture_pages, read_picture

OnPage = Callable[[int], None] | None
T = TypeVar("T")

# An invoice's header and totals are within this many pages of its two ends.
_END_PAGES = 3
_MOST_ATTACHMENTS = 100


def read(path: Path, *, password: str | None = None, on_page: OnPage = None) -> Document:
    """`on_page` hears each page's number before it is read. Raises `UnreadableError`."""
    readings: list[PageReading] = []
    if sniff(path) == PDF:
        with open_pdf(path, password) as pdf:
            for number in range(1, len(pdf) + 1):
                unread: PageReading = (Page(number, *A4, (), "unread"), [])
                readings.append(_with_page(pdf, number, read_page, on_page) or unread)
        if all(page.source == "unread" for page, _ in readings):
            raise damaged()
    else:
        for number, picture in enumerate(picture_pages(path), 1):
            if on_page:
                on_page(number)
            readings.append(read_picture(number, picture))
    return Document(
        tuple(page for page, _ in readings), tuple(code for _, codes in readings for code in codes)
    )


def read_again(
    path: Path, document: Document, *, password: str | None = None, on_page: OnPage = None
) -> Document | None:
    """A costlier reading of the pages at both ends, or None where it could add nothing.

    Scans are read more closely. Text pages keep their words and gain those in their pictures.
    """
    numbers = _end_pages(len(document.pages))
    readings = list(_second_readings(path, numbers, password, on_page))
    if not readings:
        return None
    pages = {page.number: page for page in (*document.pages, *(page for page, _ in readings))}
    known = [code.values for code in document.codes]
    new_codes = [code for _, codes in readings for code in codes if code.values not in known]
    return replace(document, pages=tuple(pages.values()), codes=(*document.codes, *new_codes))


def needs_ocr(path: Path, password: str | None = None) -> bool:
    """Whether `read` would run OCR, judged by the pages at both ends. Raises `UnreadableError`."""
    if sniff(path) != PDF:
        return True
    with open_pdf(path, password) as pdf:
        return any(_with_page(pdf, n, page_needs_ocr) for n in _end_pages(len(pdf)))


def attachments(path: Path, password: str | None = None) -> list[bytes]:
    """The files embedded in a PDF, without those that are empty or damaged."""
    if sniff(path) != PDF:
        return []
    contents = []
    with open_pdf(path, password) as pdf:
        for index in range(min(pdf.count_attachments(), _MOST_ATTACHMENTS)):
            with suppress(pdfium.PdfiumError):
                contents.append(bytes(pdf.get_attachment(index).get_data()))
    return [content for content in contents if content]


def _second_readings(
    path: Path, numbers: list[int], password: str | None, on_page: OnPage
) -> Iterator[PageReading]:
    if sniff(path) == PDF:
        with open_pdf(path, password) as pdf:
            readings = (_with_page(pdf, n, read_page_again, on_page) for n in numbers)
            yield from filter(None, readings)
        return
    for number, picture in enumerate(picture_pages(path), 1):
        if on_page:
            on_page(number)
        if number in numbers:
            yield read_picture(number, picture, closely=True)


def _with_page(
    pdf: pdfium.PdfDocument,
    number: int,
    action: Callable[[int, pdfium.PdfPage], T],
    on_page: OnPage = None,
) -> T | None:
    """None for a page that is too damaged to load."""
    if on_page:
        on_page(number)
    with suppress(pdfium.PdfiumError), closing(load_page(pdf, number - 1)) as page:
        return action(number, page)
    return None


def _end_pages(count: int) -> list[int]:
    return [n for n in range(1, count + 1) if n <= _END_PAGES or n > count - _END_PAGES]
