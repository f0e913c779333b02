import subprocess
import sys

import psutil
import pytest

from tests.support.server import still_running, wait_for

# Supervises a program that ignores SIGTERM and has a child, and prints the ids of both.
SUPERVISOR = """
import signal
from cloudscan_web import supervisor

supervisor.GRACE_SECONDS = supervisor.RESTART_SECONDS = 0.1
stop = []
signal.signal(signal.SIGTERM, lambda *_: stop.append(True))
script = "trap '' TERM; sleep 600 & echo $$ $!; wait"
supervisor.supervise([supervisor.Program("sleeper", ["sh", "-c", script])], until=lambda: stop)
"""


@pytest.fixture
def supervisor():
    with subprocess.Popen([sys.executable, "-c", SUPERVISOR], stdout=subprocess.PIPE) as process:
        yield process
        process.kill()


def next_run(supervisor):
    return [psutil.Process(int(pid)) for pid in supervisor.stdout.readline().split()]


def test_a_program_that_dies_is_started_again_without_its_old_children(supervisor):
    program, child = next_run(supervisor)

    program.kill()

    assert len(still_running(next_run(supervisor))) == 2
    wait_for(lambda: not still_running([child]))


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_nothing_outlives_the_supervisor(supervisor, ending):
    processes = next_run(supervisor)
    assert len(still_running(processes)) == 2

    getattr(supervisor, ending)()

    wait_for(lambda: not still_running(processes))
