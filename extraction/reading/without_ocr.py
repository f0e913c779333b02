"""Lets a caller that must stay quick hand a file on, at the moment when OCR would start."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_forbidden = ContextVar("forbidden", default=False)


class OcrNeededError(Exception):
    pass


@contextmanager
def without_ocr() -> Iterator[None]:
    """Within this, any reading that needs OCR raises `OcrNeededError` in its place."""
    token = _forbidden.set(True)
    try:
        yield
    finally:
        _forbidden.reset(token)


def check_ocr_is_allowed() -> None:
    if _forbidden.get():
        raise OcrNeededError
