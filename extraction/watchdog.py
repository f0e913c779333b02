"""Ends a worker whose parser hangs or swells. Python cannot interrupt a C library."""

import faulthandler
import logging
import os
import resource
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import parent_process

PAGE_SECONDS = 60
MAX_MEMORY = 1_500_000_000
# After the last page is read, all of them are classified in one go.
_CLASSIFYING_SECONDS_A_PAGE = 0.5
# What a file may add in a worker whose model alone takes it near the limit.
_LEAST_ROOM = 300_000_000
_CHECK_SECONDS = 0.1
_STDERR = 2

logger = logging.getLogger(__name__)


@contextmanager
def watching(page_seconds: float = PAGE_SECONDS) -> Iterator[Callable[[int], None]]:
    """Gives what to call as each page begins. The log says why a worker was ended."""
    if not parent_process():
        # A worker is replaced by its parent. A shell or a command would just vanish.
        yield lambda number: None
        return

    def begin_page(number: int) -> None:
        seconds = page_seconds + (number - 1) * _CLASSIFYING_SECONDS_A_PAGE
        faulthandler.dump_traceback_later(seconds, exit=True, file=_STDERR)

    done, most = threading.Event(), max(MAX_MEMORY, _peak_memory() + _LEAST_ROOM)
    threading.Thread(target=_watch_memory, args=(most, done), daemon=True).start()
    begin_page(1)
    try:
        yield begin_page
    finally:
        faulthandler.cancel_dump_traceback_later()
        done.set()


def limits_passed(page_seconds: float = PAGE_SECONDS) -> str:
    """All that is known of a file whose worker has ended."""
    return (
        f"Reading crashed, or took more than {page_seconds} seconds for a page "
        f"or {MAX_MEMORY / 1e9} GB of memory"
    )


def _watch_memory(most: int, done: threading.Event) -> None:
    while not done.wait(_CHECK_SECONDS):
        if _peak_memory() > most:
            logger.error("A worker ends, as its file took it past %d MB", most // 10**6)
            os._exit(1)


def _peak_memory() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
