"""Keeps a set of programs running, and leaves none of their processes behind."""

import logging
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

CHECK_SECONDS = 0.2
# Reading that is cut short is swept up later, so a long task is not waited for.
GRACE_SECONDS = 5.0
# The least time between two starts of a program, so that one that cannot start does not spin.
RESTART_SECONDS = 3.0

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    inherited_fds: Sequence[int] = ()


class _Run:
    """One run of a program, in a process group of its own."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.started = time.monotonic()
        # The group's leader kills the group when its input closes. The kernel closes it for us
        # even if we are killed outright, which no signal handler could promise.
        self._reaper = subprocess.Popen(
            ["/bin/sh", "-c", "read _; kill -s KILL 0"], stdin=subprocess.PIPE, process_group=0
        )
        self.process = subprocess.Popen(
            program.command,
            env={**os.environ, **program.environment},
            stdin=subprocess.DEVNULL,
            pass_fds=program.inherited_fds,
            process_group=self._reaper.pid,
        )

    def kill(self) -> None:
        self._reaper.communicate()
        self.process.kill()
        self.process.wait()


def supervise(programs: Iterable[Program], *, until: Callable[[], bool]) -> None:
    """Run the programs, starting again any that ends, until told to stop."""
    runs = [_Run(program) for program in programs]
    try:
        while not until():
            runs = [_kept_alive(run) for run in runs]
            time.sleep(CHECK_SECONDS)
    finally:
        _stop(runs)


def _kept_alive(run: _Run) -> _Run:
    status = run.process.poll()
    if status is None or time.monotonic() - run.started < RESTART_SECONDS:
        return run
    logger.error("The %s ended with status %d. Starting it again.", run.program.name, status)
    run.kill()
    return _Run(run.program)


def _stop(runs: Sequence[_Run]) -> None:
    for run in runs:
        run.process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for run in runs:
        with suppress(subprocess.TimeoutExpired):
            run.process.wait(max(deadline - time.monotonic(), 0))
        run.kill()
