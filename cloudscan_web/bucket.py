"""Files in S3-compatible storage. The address and the keys come from AWS's own variables."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

# A larger download goes to a temporary file. By default all would stay in memory.
_MEMORY_BYTES = 2 * 2**20


@contextmanager
def _failing_like_a_disk() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise OSError(errno.EIO, f"The bucket failed: {error}") from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    """Raises `OSError`, so that callers need not know where files are kept."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_memory_size=_MEMORY_BYTES, **options)

    @_failing_like_a_disk()
    def _open(self, name: str, mode: str = "rb") -> Any:
        file = super()._open(name, mode)
        # This starts the download, which would otherwise fail later, in the caller's hands.
        file.seek(0)
        return file

    @_failing_like_a_disk()
    def _save(self, name: str, content: "File[Any]") -> Any:
        return super()._save(name, content)

    @_failing_like_a_disk()
    def exists(self, name: str) -> Any:
        return super().exists(name)

    @_failing_like_a_disk()
    def delete(self, name: str) -> None:
        super().delete(name)

    @_failing_like_a_disk()
    def listdir(self, name: str) -> Any:
        return super().listdir(name)
