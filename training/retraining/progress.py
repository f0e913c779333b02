"""A running retrain's reports on its row, which also tell it when it has been cancelled."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean
from typing import TypeVar

from django.db import Error, connection

from training.models import SILENCE, Retrain

_REPORT_SECONDS = 1.0
_CURVE_POINTS = 40

Item = TypeVar("Item")
# Hears the share that is done, and what is being done.
Listener = Callable[[float, str], None]

logger = logging.getLogger(__name__)


class EndedError(Exception):
    """The retrain was cancelled, or given up for dead."""


class Progress:
    def __init__(self, retrain: Retrain, listener: Listener) -> None:
        self._retrain, self._listener = retrain, listener
        self._message, self._from, self._to, self._due = "", 0.0, 0.0, 0.0
        self._losses: dict[int, list[float]] = {}

    def begin(self, message: str, until: float) -> None:
        """A stage, at whose end the share `until` of all the work is done."""
        self._message, self._from, self._to, self._due = message, self._to, until, 0
        self.advance(0)

    def advance(self, share: float, loss: float | None = None) -> None:
        if loss is not None:
            self._losses.setdefault(round(share * _CURVE_POINTS), []).append(loss)
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _REPORT_SECONDS
        done = self._from + share * (self._to - self._from)
        curve = [(at / _CURVE_POINTS, round(fmean(each), 4)) for at, each in self._losses.items()]
        if not self._retrain.report(progress=done, message=self._message, losses=sorted(curve)):
            raise EndedError
        self._listener(done, self._message)

    def over(self, items: Sequence[Item], message: str, until: float) -> Iterator[Item]:
        self.begin(message, until)
        for index, item in enumerate(items):
            self.advance(index / len(items))
            yield item


@contextmanager
def signs_of_life(retrain: Retrain) -> Iterator[None]:
    """Some fitting is one long call that reports nothing, and must not be taken for dead."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(SILENCE.total_seconds() / 6):
            try:
                retrain.report()
            except Error as error:
                logger.warning("%s cannot report: %s", retrain, error)
            finally:
                connection.close()

    threading.Thread(target=beat, name="retrain", daemon=True).start()
    try:
        yield
    finally:
        done.set()
