"""Files as HTTP responses, for pages and API alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import PurePosixPath

from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from extraction.errors import UnreadableError
from review import exports, highlights, paper
from review.errors import GoneError, StateError
from review.exports.table import Shape
from review.exports.ubl import file_stem, ubl_of
from review.models import Document


def original(document: Document) -> FileResponse:
    """As an attachment, so that nothing in an uploaded file runs on our origin."""
    with _refusals(document):
        file = document.file.open("rb")
    return FileResponse(
        file, as_attachment=True, filename=document.name, content_type=document.media_type
    )


def pages(document: Document) -> FileResponse:
    """Also an attachment: the browser's own viewer would run a PDF's scripts."""
    with _refusals(document):
        file = paper.as_pdf(document)
    name = f"{PurePosixPath(document.name).stem}.pdf"
    return FileResponse(file, as_attachment=True, filename=name)


def highlighted(document: Document) -> FileResponse:
    if not hasattr(document, "reading"):
        raise StateError("This document has not been read.", status=document.status)
    with _refusals(document):
        content = highlights.highlighted(document)
    name = f"{PurePosixPath(document.name).stem} (highlighted).pdf"
    return FileResponse(BytesIO(content), as_attachment=True, filename=name)


def ubl(document: Document) -> FileResponse:
    posting = exports.current_posting(document)
    return FileResponse(
        BytesIO(ubl_of(posting)),
        as_attachment=True,
        filename=f"{file_stem(posting)}.xml",
        content_type="application/xml",
    )


def csv(document: Document, shape: Shape) -> StreamingHttpResponse:
    stem = file_stem(exports.current_posting(document))
    only = Document.objects.filter(pk=document.pk)
    return export(exports.of_accepted(only, "csv", shape, stem))


def export(export: exports.Export) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        export.chunks(),
        content_type=exports.FORMATS[export.format].media_type,
        headers={"Content-Disposition": content_disposition_header(True, export.file_name)},
    )


@contextmanager
def _refusals(document: Document) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise GoneError("The original is missing from the server's storage.") from error
    except UnreadableError as error:
        raise StateError(error.message, status=document.status) from error
