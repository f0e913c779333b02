from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import TemporaryFileUploadHandler

from extraction.reading.limits import MAX_BYTES
from review.api.base import ENVELOPE_BYTES


class BoundedUploadHandler(TemporaryFileUploadHandler):
    """Django would write a form of any size to the disk, even one sent to the sign-in page."""

    def handle_raw_input(self, data: Any, meta: Any, content_length: int, *_: Any) -> None:
        if content_length > MAX_BYTES + ENVELOPE_BYTES:
            raise RequestDataTooBig(f"A form of {content_length:,} bytes was refused.")
