"""A picture file as the PDF that the viewer shows, made once and kept beside the original."""

import subprocess
import sys
import threading
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryFile

from django.core.files import File
from django.core.files.storage import default_storage

from extraction.errors import UnreadableError
from review import storage
from review.models import Document

# Decoding a picture takes up to a gigabyte, which a web process must not.
_CONVERTER = [sys.executable, "-P", "-m", "extraction.reading.picture_to_pdf"]
_MOST_SECONDS = 300
_one_at_a_time = threading.Lock()


def of_picture(document: Document) -> AbstractContextManager[Path]:
    """Raises `UnreadableError` or `FileNotFoundError`."""
    name = storage.rendition_name_for(document.sha256)
    if not default_storage.exists(name):
        with _one_at_a_time:
            # The thumbnails of one file are all asked for at once.
            if not default_storage.exists(name):
                _make(document, name)
    return storage.local_copy(name)


def _make(document: Document, name: str) -> None:
    with storage.local_path(document) as path, TemporaryFile() as pdf:
        try:
            subprocess.run([*_CONVERTER, path], stdout=pdf, check=True, timeout=_MOST_SECONDS)
        except subprocess.SubprocessError as error:
            raise UnreadableError(
                "damaged", "This file cannot be shown. Download the original."
            ) from error
        default_storage.save(name, File(pdf))
