"""Telling a file's format from its content, since names and extensions are often wrong."""

import re
from pathlib import Path

from extraction.errors import UnreadableError
from extraction.reading import limits

PDF = "application/pdf"
XML = "application/xml"

_PICTURE_SIGNATURES = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/tiff": rb"II[*+]\x00|MM\x00[*+]",
    "image/webp": rb"RIFF....WEBP",
}
# What people upload by mistake, and what to tell them.
_MISTAKES = {
    rb"(?i).*<(!doctype html|html|head|body)\b": (
        "This is a web page, perhaps a sign-in page that was saved in place of the invoice. "
        "Download the invoice again."
    ),
    rb"....ftyp(hei[cx]|mif1)": "HEIC photos cannot be read. Save the photo as JPEG.",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": (
        "This is an office document or an archive. Save the invoice as PDF."
    ),
}
# In UTF-8 or UTF-16.
_XML_START = rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff\x00)?\s*<"
# PDF viewers accept a header that starts within this many bytes.
_HEADER_REACH = 1024


def sniff(path: Path) -> str:
    """The file's media type. Raises `UnreadableError` unless the engine takes it."""
    limits.check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        return media_type_of(file.read(2 * _HEADER_REACH))


def media_type_of(start: bytes) -> str:
    """Like `sniff`, for a file's first bytes."""
    head = start[: _HEADER_REACH + len(b"%PDF")]
    if not head:
        raise UnreadableError("empty", "The file is empty. Download or scan it again.")
    for media_type, signature in _PICTURE_SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return media_type
    # An archive may hold a PDF uncompressed, so a header further in does not settle it.
    if b"%PDF" in head and not head.startswith(b"PK\x03\x04"):
        return PDF
    for signature, message in _MISTAKES.items():
        if re.match(signature, head, re.DOTALL):
            raise UnreadableError("unsupported", message)
    if re.match(_XML_START, head):
        return XML
    raise UnreadableError("unsupported", "This is not a PDF, JPEG, PNG, TIFF, WebP or XML file.")
