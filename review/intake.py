"""The one way in. An upload is acknowledged only once its files and its rows are durable."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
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
from extraction.reading.formats import media_type_of
from review import history, queues, storage
from review.errors import StorageError, TooLargeError
from review.models import Document, Event, Policy, Receipt
from review.results import save_failure
from review.sources.containers import Item, Unpacker
from review.summary import search_text
from review.text import printable

MAX_NAME = 255
MAX_ORIGIN = 500
_RECEIPTS_A_QUERY = 500


@dataclass(frozen=True)
class _Stored:
    document: Document
    origin: str
    fault: UnreadableError | None


class _DiscardedError(Exception):
    """The last other document with the same content was deleted just now, and the file with it."""


def upload(
    file: "File[Any]", *, user: User | None, origin: str = "", receipt: str | None = None
) -> list[Document]:
    """Returns the documents made: several for an archive or a mail, and none for a known `receipt`.

    A file that cannot be read makes a failed document, which says why.
    """
    check_size(file.size)
    if receipt and not any(not_taken([receipt])):
        return []
    while True:
        try:
            stored = [_store(item) for item in Unpacker().items(Item(file, origin))]
            return _register(stored, user, receipt)
        except _DiscardedError:
            continue
        except OSError as error:
            raise StorageError(f"The server could not store the file: {error.strerror}.") from error


def not_taken(receipts: Iterable[str]) -> Iterator[str]:
    waiting = iter(receipts)
    while chunk := {_key(each): each for each in islice(waiting, _RECEIPTS_A_QUERY)}:
        taken = Receipt.objects.in_bulk(chunk)
        yield from (receipt for key, receipt in chunk.items() if key not in taken)


def check_size(count: int) -> None:
    try:
        limits.check_bytes(count)
    except UnreadableError as error:
        raise TooLargeError(error.message) from error


def enter(document: Document, user: User | None, note: str) -> None:
    """Save a new document, whose file is stored already."""
    document.uploaded_by, document.search_text = user, search_text(document.name)
    document.save()
    history.record(document, user, Event.Action.UPLOADED, note)


def _store(item: Item) -> _Stored:
    """Only the first bytes are looked at here. Parsers run in workers, where a crash costs less."""
    sha256 = storage.store(item.file)
    name = clean(PureWindowsPath(item.file.name or "").name)[-MAX_NAME:] or "Unnamed"
    document, fault = Document(name=name, file=storage.name_for(sha256), sha256=sha256), item.fault
    if not fault:
        try:
            item.file.seek(0)
            document.media_type = media_type_of(item.file.read(2048))
        except UnreadableError as error:
            fault = error
    document.needs_ocr = document.media_type.startswith("image/")
    fault = fault and UnreadableError(fault.code, clean(fault.message))
    return _Stored(document, clean(item.origin)[:MAX_ORIGIN], fault)


@transaction.atomic
def _register(stored: list[_Stored], user: User | None, receipt: str | None) -> list[Document]:
    Policy.lock()
    if receipt and not Receipt.objects.get_or_create(key=_key(receipt))[1]:
        return []
    for each in stored:
        if not default_storage.exists(storage.name_for(each.document.sha256)):
            raise _DiscardedError
        enter(each.document, user, each.origin)
        if each.fault:
            save_failure(each.document, each.fault)
        else:
            queues.read_one(needs_ocr=each.document.needs_ocr)
    return [each.document for each in stored]


def _key(receipt: str) -> str:
    return hashlib.sha256(ascii(receipt).encode()).hexdigest()


def clean(text: str) -> str:
    return normalize("NFC", tidy(printable(text)))
