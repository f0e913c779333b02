"""Ends a worker whose parser hangs. Python cannot interrupt a loop inside a C library."""

import faulthandler
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import parent_process

from django.conf import settings

# After the last page is read, all of them are classified in one go.
CLASSIFYING_SECONDS_A_PAGE = 0.5


@contextmanager
def limiting_each_page() -> Iterator[Callable[[int], None]]:
    """Gives what to call as each page begins. The log gets the stack of a worker that is ended."""

    def begin_page(number: int) -> None:
        # A worker is replaced by its parent. A shell or a command would just vanish.
        if parent_process():
            seconds = settings.PAGE_SECONDS + (number - 1) * CLASSIFYING_SECONDS_A_PAGE
            faulthandler.dump_traceback_later(seconds, exit=True)

    begin_page(1)
    try:
        yield begin_page
    finally:
        faulthandler.cancel_dump_traceback_later()
