"""Reading a file page by page, each in the cheapest way that gives its words."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from extraction.document import Document, Page
from extraction.reading.formats import PDF, sniff
from extraction.reading.glyphs import read_runs
from extraction.reading.pdf import load_page, open_pdf
from extraction.reading.text_layer import text_page

OnPage = Callable[[int], None] | None


def read(path: Path, *, password: str | None = None, on_page: OnPage = None) -> Document:
    if sniff(path) != PDF:
        return Document((Page(1, 595, 842, (), "unread"),))
    pages = []
    with open_pdf(path, password) as pdf:
        for index in range(len(pdf)):
            if on_page:
                on_page(index + 1)
            with closing(load_page(pdf, index)) as page:
                pages.append(text_page(index + 1, read_runs(page), page.get_size()))
    return Document(tuple(pages))


def read_again(
    path: Path, document: Document, *, password: str | None = None, on_page: OnPage = None
) -> Document | None:
    return None


def needs_ocr(path: Path) -> bool:
    return sniff(path) != PDF or not all(page.lines for page in read(path).pages)


def attachments(path: Path, password: str | None = None) -> list[bytes]:
    if sniff(path) != PDF:
        return []
    with open_pdf(path, password) as pdf:
        return [bytes(pdf.get_attachment(i).get_data()) for i in range(pdf.count_attachments())]
