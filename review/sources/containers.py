"""The files inside ZIP archives and mails. A name in one is only ever a label, never a path."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from tempfile import SpooledTemporaryFile, TemporaryDirectory
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.core.files import File

from extraction.errors import UnreadableError
from extraction.reading import limits
from review.sources import mails

MAX_FILES = 2_000
MAX_UNPACKED_BYTES = 2**30
MAX_DEPTH = 4

_HEADERS = re.compile(rb"(\xef\xbb\xbf)?(From .*\n)?[A-Za-z][\w-]*:").match
_MAIL_HEADER = re.compile(rb"(?im)^(from|received|mime-version|return-path):").search
_IN_MEMORY_BYTES = 2**20
_ZIP_ENTRY = b"PK\x01\x02"
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_LITTER = re.compile(r"(?i)(.*/)?(__MACOSX/.*|\.[^/]*|thumbs\.db|desktop\.ini)").fullmatch
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


@dataclass(frozen=True)
class Item:
    """A file that becomes a document. With a `fault`, it is a container that is kept as it is."""

    file: "File[Any]"
    origin: str = ""
    fault: UnreadableError | None = None


class Unpacker:
    """Unpacks one upload. The limits hold for all that is nested in it together."""

    def __init__(self) -> None:
        self.files = self.bytes = 0

    def items(self, item: Item, depth: int = 0) -> Iterator[Item]:
        item.file.seek(0)
        head = item.file.read(8192)
        item.file.seek(0)
        if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            inner = self._members(item)
        elif _HEADERS(head) and _MAIL_HEADER(head):
            inner = self._attachments(item)
        else:
            yield item
            return
        try:
            if depth >= MAX_DEPTH:
                raise UnreadableError(
                    "too_deep", f"Archives and mails are unpacked {MAX_DEPTH} levels deep at most."
                )
            for each in inner:
                yield from [each] if each is item else self.items(each, depth + 1)
        except UnreadableError as fault:
            yield replace(item, fault=fault)

    def _count(self, sizes: list[int]) -> None:
        self.files, self.bytes = self.files + len(sizes), self.bytes + sum(sizes)
        if self.files > MAX_FILES or self.bytes > MAX_UNPACKED_BYTES:
            raise _too_large()

    def _members(self, item: Item) -> Iterator[Item]:
        # Opening an archive reads all its entries, folders and litter among them, into memory.
        if sum(chunk.count(_ZIP_ENTRY) for chunk in item.file.chunks()) > 10 * MAX_FILES:
            raise _too_large()
        try:
            archive = ZipFile(item.file)
        except _ZIP_ERRORS as error:
            raise UnreadableError(
                "damaged", "This ZIP archive is damaged or cut short. Download it again."
            ) from error
        if _OFFICE_PARTS & set(archive.namelist()):
            yield item
            return
        members = [each for each in archive.infolist() if _is_content(each)]
        if not members:
            raise UnreadableError("empty", "This ZIP archive holds no files.")
        self._count([each.file_size for each in members])
        origin = _from(f"the archive “{PureWindowsPath(item.file.name or '').name}”", item)
        faults = []
        for member in members:
            try:
                with SpooledTemporaryFile(_IN_MEMORY_BYTES) as content:
                    _unzip(archive, member, content)
                    yield Item(File(content, member.filename), origin)
            except UnreadableError as fault:
                faults.append(f"“{member.filename[-100:]}”: {fault.message}")
        if faults:
            count = f"{len(faults)} of its {len(members)} files could not be unpacked."
            raise UnreadableError("not_unpacked", " ".join([count, *faults[:3]]))

    def _attachments(self, item: Item) -> Iterator[Item]:
        with TemporaryDirectory() as folder:
            path = Path(folder, "mail")
            with path.open("wb") as copy:
                copy.writelines(item.file.chunks())
            mail = mails.unpack(path, MAX_FILES + 1)
            what = f"the mail “{mail.subject}” by {mail.sender}"
            if not mail.names:
                raise UnreadableError(
                    "no_attachment",
                    f"Nothing is attached to {what}. If its text is the invoice, print it to PDF.",
                )
            paths = [path.with_name(str(index)) for index in range(len(mail.names))]
            self._count([each.stat().st_size for each in paths])
            for name, each in zip(mail.names, paths, strict=True):
                with each.open("rb") as content:
                    yield Item(File(content, name), _from(what, item))


def _too_large() -> UnreadableError:
    return UnreadableError(
        "too_large",
        f"This holds more than the limit of {MAX_FILES:,} files or "
        f"{MAX_UNPACKED_BYTES // 2**20:,} MB. Send it in several parts.",
    )


def _from(what: str, container: Item) -> str:
    return f"From {what}. {container.origin}".strip()


def _is_content(member: ZipInfo) -> bool:
    name = member.filename.replace("\\", "/")
    return not name.endswith("/") and not _LITTER(name)


def _unzip(archive: ZipFile, member: ZipInfo, target: IO[bytes]) -> None:
    limits.check_bytes(member.file_size)
    if member.flag_bits & 1:
        raise UnreadableError("needs_password", "It has a password. Unpack it, then upload it.")
    # Only for these does zipfile bound its memory, whatever size the archive claims.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UnreadableError("unsupported", "Its compression is not ZIP's usual one.")
    # A spooled file's `writelines` would hold all of it in memory first.
    for chunk in _chunks(archive, member):
        target.write(chunk)
    target.flush()


def _chunks(archive: ZipFile, member: ZipInfo) -> Iterator[bytes]:
    try:
        with archive.open(member) as file:
            while chunk := file.read(_IN_MEMORY_BYTES):
                yield chunk
    except _ZIP_ERRORS as error:
        raise UnreadableError("damaged", "It is damaged.") from error
