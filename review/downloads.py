"""Files as HTTP responses, for pages and API alike."""

from io import BytesIO
from itertools import chain
from tempfile import TemporaryFile

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from review import exports
from review.errors import GoneError
from review.models import Document


def original(document: Document) -> FileResponse:
    """As an attachment, so that nothing in an uploaded file runs on our origin."""
    try:
        file = document.file.open("rb")
    except FileNotFoundError as error:
        raise GoneError("The original is missing from the server's storage.") from error
    return FileResponse(
        file, as_attachment=True, filename=document.name, content_type=document.media_type
    )


def ubl(document: Document, user: User) -> FileResponse:
    return FileResponse(
        BytesIO(exports.export_ubl(document, user=user)),
        as_attachment=True,
        filename=f"{exports.file_stem(document)}.xml",
        content_type="application/xml",
    )


def csv(documents: QuerySet[Document], user: User, stem: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        chain([exports.BYTE_ORDER_MARK], exports.export_csv(documents, user=user)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{stem}.csv")},
    )


def ubl_zip(documents: QuerySet[Document], user: User, stem: str) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115  The response closes it.
    exports.export_ubl_zip(documents, file, user=user)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{stem}.zip")
