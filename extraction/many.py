"""Extract many files side by side, so that one which crashes its process fails alone."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import Any

from extraction.errors import UnreadableError
from extraction.pipeline import extract

logger = logging.getLogger(__name__)

Result = dict[str, Any]


def extract_many(files: Sequence[str], *, jobs: int, embedded_xml: bool) -> Iterator[Result]:
    """Each file's invoice or error as JSON data, in the order of the files."""
    work, waiting = partial(_result, embedded_xml=embedded_xml), deque(files)
    while waiting:
        pool = ProcessPoolExecutor(min(jobs, len(waiting)))
        try:
            for result in pool.map(work, list(waiting)):
                waiting.popleft()
                yield result
        except BrokenProcessPool:
            yield _alone(work, waiting.popleft())
        finally:
            pool.shutdown(cancel_futures=True)


def _alone(work: partial[Result], file: str) -> Result:
    """Any of the files in hand may have broken the pool, so the first gets another try."""
    try:
        with ProcessPoolExecutor(1) as pool:
            return pool.submit(work, file).result()
    except BrokenProcessPool:
        return _error(file, "crashed", "Reading this file crashed or ran out of memory.")


def _result(file: str, embedded_xml: bool) -> Result:
    try:
        return {"file": file, **extract(Path(file), embedded_xml=embedded_xml).invoice.to_json()}
    except UnreadableError as error:
        return _error(file, error.code, error.message)
    except OSError as error:
        return _error(file, "cannot_open", f"The file cannot be opened: {error.strerror or error}.")
    except Exception as error:
        logger.exception("Reading %r failed", file)
        return _error(file, "internal_error", f"Reading this file failed: {error!r}")


def _error(file: str, code: str, message: str) -> Result:
    return {"file": file, "error": {"code": code, "message": message}}
