"""Extract many files side by side, so that one which crashes its process fails alone."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from extraction import watchdog
from extraction.errors import UnreadableError
from extraction.pipeline import extract

logger = logging.getLogger(__name__)

Result = dict[str, Any]
In = TypeVar("In")
Out = TypeVar("Out")


def extract_many(files: Sequence[str], *, jobs: int, embedded_xml: bool) -> Iterator[Result]:
    """Each file's invoice or error as JSON data, in the order of the files."""
    return side_by_side(
        partial(_result, embedded_xml=embedded_xml),
        files,
        jobs,
        lambda file: _error(file, "crashed", f"{watchdog.limits_passed()}."),
    )


def side_by_side(
    work: Callable[[In], Out], files: Sequence[In], jobs: int, on_crash: Callable[[In], Out]
) -> Iterator[Out]:
    waiting = deque(files)
    while waiting:
        pool = ProcessPoolExecutor(min(jobs, len(waiting)))
        try:
            for result in pool.map(work, list(waiting)):
                waiting.popleft()
                yield result
        except BrokenProcessPool:
            yield _alone(work, waiting.popleft(), on_crash)
        finally:
            pool.shutdown(cancel_futures=True)


def _alone(work: Callable[[In], Out], file: In, on_crash: Callable[[In], Out]) -> Out:
    """Any of the files in hand may have broken the pool, so the first gets another try."""
    try:
        with ProcessPoolExecutor(1) as pool:
            return pool.submit(work, file).result()
    except BrokenProcessPool:
        return on_crash(file)


def _result(file: str, embedded_xml: bool) -> Result:
    try:
        with watchdog.watching() as on_page:
            invoice = extract(Path(file), embedded_xml=embedded_xml, on_page=on_page).invoice
        return {"file": file, **invoice.to_json()}
    except UnreadableError as error:
        return _error(file, error.code, error.message)
    except OSError as error:
        return _error(file, "cannot_open", f"The file cannot be opened: {error.strerror or error}.")
    except Exception as error:
        logger.exception("Reading %r failed", file)
        return _error(file, "internal_error", f"Reading this file failed: {error!r}")


def _error(file: str, code: str, message: str) -> Result:
    return {"file": file, "error": {"code": code, "message": message}}
