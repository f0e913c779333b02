"""A watched folder, such as the one that a scanner writes to."""

import os
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from django.core.files import File

from review import intake
from review.errors import ReviewError, TooLargeError

TAKEN = "taken"
# A file is taken once it has not changed for this long.
SETTLE_SECONDS = 5.0
# One that lacks its ending is given longer, since a scanner pauses between sheets.
UNFINISHED_SECONDS = 600.0

_IGNORED = re.compile(
    r"(?i)[.~].*|.*\.(tmp|part|partial|crdownload)|thumbs\.db|desktop\.ini|lost\+found"
).fullmatch
# How a file that begins so must end.
_ENDINGS = {
    rb"%PDF": rb"(?s)%%EOF.{0,1024}\Z",
    rb"PK\x03\x04": rb"PK\x05\x06",
    rb"\x89PNG": rb"IEND",
    rb"\xff\xd8\xff": rb"\xff\xd9",
    rb"(\xef\xbb\xbf)?<": rb"</[\w:.-]*(Invoice|CreditNote|Document)>",
}
_TAIL_BYTES = 66_000

Stamp = tuple[int, ...]


@dataclass
class Folder:
    root: Path
    # Each file's last state, and since when by our own clock: a share's clock may be off.
    _seen: dict[Path, tuple[Stamp, float]] = field(default_factory=dict)

    def collect(self) -> None:
        """One round. A file that cannot be taken stays, and its error is raised at the end."""
        errors: list[Exception] = []
        before, self._seen = self._seen, {}
        for path in list(self._files(errors.append)):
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

    def _files(self, on_error: Callable[[OSError], None]) -> Iterator[Path]:
        for place, folders, files in os.walk(self.root, onerror=on_error):
            ours = (TAKEN,) if Path(place) == self.root else ()
            folders[:] = sorted(name for name in folders if not _IGNORED(name) and name not in ours)
            paths = (Path(place, name) for name in sorted(files) if not _IGNORED(name))
            # A link could lead to any file that the server may read.
            yield from (path for path in paths if path.is_file() and not path.is_symlink())

    def _take(self, path: Path, stamp: Stamp) -> None:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as file:  # noqa: PTH123
            if _stamp(os.fstat(file.fileno())) != stamp:
                return
            item = File(file, path.name)
            item.size = stamp[0]
            receipt = repr((path.relative_to(self.root), stamp))
            try:
                intake.upload(item, user=None, origin="From the watched folder.", receipt=receipt)
            except TooLargeError as error:
                # It stays, so that admins go on being told.
                raise TooLargeError(f"{path.name}: {error.message}") from error
        # A file that grew meanwhile stays, to be taken whole.
        if _stamp(path.stat()) == stamp:
            self._put_away(path)

    def _put_away(self, path: Path) -> None:
        target = self.root / TAKEN / path.relative_to(self.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        others = (target.with_stem(f"{target.stem[:50]} ({number})") for number in count(2))
        path.rename(
            next(each for each in others if not each.exists()) if target.exists() else target
        )


def _stamp(status: os.stat_result) -> Stamp:
    """The same bytes put here again get another change time, so they are another item."""
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _patience(path: Path) -> float:
    with path.open("rb") as file:
        head = file.read(4)
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        tail = file.read()
    endings = (ending for start, ending in _ENDINGS.items() if re.match(start, head))
    is_whole = head and all(re.search(ending, tail) for ending in endings)
    return SETTLE_SECONDS if is_whole else UNFINISHED_SECONDS
