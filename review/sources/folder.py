"""A watched folder, such as the one that a scanner writes to."""

import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from django.core.files import File

from review import intake
from review.errors import ReviewError, TooLargeError

TAKEN, REFUSED = "taken", "refused"
# A file is taken once it has not changed for this long.
SETTLE_SECONDS = 5.0
# One that lacks its ending is given longer, since a scanner pauses between sheets.
UNFINISHED_SECONDS = 600.0

_TEMPORARY = re.compile(r"(?i)[.~].*|.*\.(tmp|part|partial|crdownload)|thumbs\.db|desktop\.ini")
_ENDINGS = {b"%PDF": b"%%EOF", b"PK\x03\x04": b"PK\x05\x06", b"\x89PNG": b"IEND"}
_TAIL_BYTES = 66_000

Stamp = tuple[int, ...]


@dataclass
class Folder:
    root: Path
    # Each file's last state, and since when by our own clock: a share's clock may be off.
    _seen: dict[Path, tuple[Stamp, float]] = field(default_factory=dict)

    def collect(self) -> None:
        """One round. A file that cannot be taken stays, and its error is raised at the end."""
        before, self._seen, errors = self._seen, {}, []
        for path in list(self._files(self.root)):
            try:
                stamp, now = _stamp(path.stat()), time.monotonic()
                old, since = before.get(path, (stamp, now))
                self._seen[path] = (stamp, since if old == stamp else now)
                if path in before and old == stamp and now - since >= _patience(path):
                    self._take(path, stamp)
            except FileNotFoundError:
                continue
            except (OSError, ReviewError) as error:
                errors.append(error)
        if errors:
            raise errors[0]

    def _files(self, folder: Path) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            # A link could lead to any file that the server may read.
            if _TEMPORARY.fullmatch(path.name) or path.is_symlink():
                continue
            if path.is_file():
                yield path
            elif path.is_dir() and path not in (self.root / TAKEN, self.root / REFUSED):
                yield from self._files(path)

    def _take(self, path: Path, stamp: Stamp) -> None:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as file:  # noqa: PTH123
            if _stamp(os.fstat(file.fileno())) != stamp:
                return
            item = File(file, path.name)
            item.size = stamp[0]
            receipt = repr((path.relative_to(self.root), stamp))
            try:
                intake.upload(item, user=None, origin="From the watched folder.", receipt=receipt)
            except TooLargeError:
                self._move(path, REFUSED)
                raise
        # A file that grew meanwhile stays, to be taken whole.
        if _stamp(path.stat()) == stamp:
            self._move(path, TAKEN)

    def _move(self, path: Path, folder: str) -> None:
        target = self.root / folder / path.relative_to(self.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        others = (target.with_stem(f"{target.stem[:50]} ({number})") for number in count(2))
        path.rename(next(each for each in others if not each.exists()) if target.exists() else target)


def _stamp(status: os.stat_result) -> Stamp:
    """The same bytes put here again get another change time, so they are another item."""
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _patience(path: Path) -> float:
    with path.open("rb") as file:
        head = file.read(4)
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        is_whole = head and _ENDINGS.get(head, b"") in file.read()
    return SETTLE_SECONDS if is_whole else UNFINISHED_SECONDS
