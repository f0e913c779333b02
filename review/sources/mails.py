"""A mail's attachments. Parsing takes many times its size, so it has a process of its own."""

import email.policy
import json
import re
import subprocess
import sys
from email.message import EmailMessage
from io import BytesIO
from itertools import islice
from mimetypes import guess_extension
from pathlib import Path
from typing import NamedTuple, cast

from extraction.errors import UnreadableError

# A smaller picture within a mail's text is a logo.
MIN_PHOTO_BYTES = 50_000
_MOST_SECONDS = 120
_NEVER_INVOICES = re.compile(r"signature|pgp-keys|calendar|vcard|image/(gif|svg)").search


class Unpacked(NamedTuple):
    subject: str
    sender: str
    # The first of these attachments is the file "0" beside the mail, and so on.
    names: list[str]


def unpack(mail: Path, most_files: int) -> Unpacked:
    """Stops after `most_files` attachments. Raises `UnreadableError`, or `OSError` for the disk."""
    command = [sys.executable, "-P", "-m", __name__, str(mail), str(most_files)]
    try:
        done = subprocess.run(command, capture_output=True, check=True, timeout=_MOST_SECONDS)
    except subprocess.SubprocessError as error:
        raise UnreadableError("damaged", "This mail is damaged. Save it again.") from error
    answer = json.loads(done.stdout)
    if isinstance(answer, dict):
        raise OSError(answer["errno"], answer["message"])
    return Unpacked(*answer)


def _write_attachments(path: Path, most_files: int) -> Unpacked:
    content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    mail = email.message_from_binary_file(BytesIO(content), policy=email.policy.default)
    names: list[str] = []
    for name, data in islice(filter(None, map(_attachment, mail.walk())), most_files):
        path.with_name(str(len(names))).write_bytes(data)
        names.append(name)
    return Unpacked(mail.get("subject", ""), mail.get("from", "no one"), names)


def _attachment(part: EmailMessage) -> tuple[str, bytes] | None:
    kind, name = part.get_content_type(), part.get_filename()
    is_text = kind.startswith("text/") and kind != "text/xml"
    if part.is_multipart() or _NEVER_INVOICES(kind) or (is_text and not name):
        return None
    content = cast(bytes, part.get_payload(decode=True))
    is_in_text = "content-id" in part or not part.is_attachment()
    if kind.startswith("image/") and is_in_text and len(content) < MIN_PHOTO_BYTES:
        return None
    return name or f"attachment{guess_extension(kind) or ''}", content


if __name__ == "__main__":
    try:
        print(json.dumps(_write_attachments(Path(sys.argv[1]), int(sys.argv[2]))))
    except OSError as error:
        # A full disk is no fault of the mail's.
        print(json.dumps({"errno": error.errno, "message": error.strerror}))
