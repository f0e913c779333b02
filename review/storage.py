"""The originals, each kept once under the hash of its content."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction

from review.models import Document, Policy, UnlockedCopy


class DurableStorage(FileSystemStorage):
    """A saved file is on the disk, whole, or not there at all."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: "File[Any]") -> str:
        path = Path(self.path(name))
        made = [folder for folder in path.parents if not folder.exists()]
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as partial:
            try:
                partial.writelines(content.chunks())
                partial.flush()
                os.fsync(partial.fileno())
                Path(partial.name).replace(path)
            finally:
                Path(partial.name).unlink(missing_ok=True)
        for entry in (path, *made):
            sync_folder(entry.parent)
        return name


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def name_for(sha256: str) -> str:
    return f"originals/{sha256[:2]}/{sha256}"


def rendition_name_for(sha256: str) -> str:
    return f"renditions/{sha256[:2]}/{sha256}"


def store(file: "File[Any]") -> str:
    """Keep a file, and return its SHA-256. A copy that is there is written anew, which heals it."""
    sha256 = sha256_of(file)
    default_storage.save(name_for(sha256), file)
    return sha256


def sha256_of(file: "File[Any]") -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


@transaction.atomic
def discard_if_unused(sha256: str) -> None:
    Policy.lock()
    if not Document.objects.filter(sha256=sha256).exists():
        UnlockedCopy.objects.filter(pk=sha256).delete()
        default_storage.delete(rendition_name_for(sha256))
        default_storage.delete(name_for(sha256))


def local_path(document: Document) -> AbstractContextManager[Path]:
    """The original as a path, which holds while the context does."""
    return local_copy(name_for(document.sha256))


@contextmanager
def local_copy(name: str) -> Iterator[Path]:
    """Any stored file as a path, for reading. Raises `FileNotFoundError` if there is none."""
    if isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(name)).resolve(strict=True)
        return
    with default_storage.open(name) as stored, tempfile.NamedTemporaryFile() as copy:
        copy.writelines(stored.chunks())
        copy.flush()
        yield Path(copy.name)


def stored_names(folder: str = "") -> Iterator[str]:
    """Every whole file in the storage. One that is still being written has a hidden name."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in files if not name.startswith("."))
    for name in folders:
        yield from stored_names(f"{folder}{name}/")
