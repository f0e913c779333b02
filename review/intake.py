"""The one way in. An upload is acknowledged only once its file and its row are durable."""

from pathlib import PureWindowsPath
from typing import Any
from unicodedata import normalize

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from extraction.errors import UnreadableError
from extraction.parsers.text import tidy
from extraction.reading import limits
from extraction.reading.formats import PDF, sniff
from review import history, queues, storage
from review.errors import StorageError, TooLargeError
from review.models import Document, Event, Policy
from review.results import save_failure
from review.summary import search_text
from review.text import printable

MAX_NAME = 255


def upload(file: "File[Any]", *, user: User | None) -> list[Document]:
    """Returns the documents made. A file that cannot be read makes a failed one, which says why."""
    check_size(file.size)
    name = normalize("NFC", tidy(printable(PureWindowsPath(file.name or "").name)))
    name = name[-MAX_NAME:] or "Unnamed"
    try:
        sha256 = storage.store(file)
    except OSError as error:
        raise StorageError(f"The server could not store the file: {error.strerror}.") from error
    document = Document(
        name=name,
        file=storage.name_for(sha256),
        sha256=sha256,
        uploaded_by=user,
        search_text=search_text(name),
    )
    with transaction.atomic():
        Policy.lock()
        # The last other document with this content may have been deleted just now.
        if not default_storage.exists(storage.name_for(sha256)):
            storage.store(file)
        document.save()
        history.record(document, user, Event.Action.UPLOADED)
        _queue(document)
    return [document]


def check_size(count: int) -> None:
    try:
        limits.check_bytes(count)
    except UnreadableError as error:
        raise TooLargeError(error.message) from error


def _queue(document: Document) -> None:
    """Only the first bytes are looked at here. Parsers run in workers, where a crash costs less."""
    try:
        with storage.local_path(document) as path:
            document.media_type = sniff(path)
    except UnreadableError as error:
        save_failure(document, error)
        return
    document.needs_ocr = document.media_type != PDF
    document.save(update_fields=["media_type", "needs_ocr"])
    queues.read_one(needs_ocr=document.needs_ocr)
