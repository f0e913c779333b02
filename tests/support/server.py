"""A real `cloudscan serve`, with its workers, as a subprocess."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit
from uuid import uuid4

import psutil
from django.core.management.color import no_style
from django.db import OperationalError, connection, connections
from django.test import override_settings

CLOUDSCAN = [sys.executable, "-m", "cloudscan_web"]
# Generous, because it only matters on a machine under load.
PATIENCE_SECONDS = 120

_TABLES_FILLED_AT_START = {
    "auth_permission",
    "cloudscan_web_heartbeat",
    "django_content_type",
    "django_q_schedule",
}


def wait_for(condition, what="the condition"):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return value


def run_cloudscan(*arguments, **environment):
    return subprocess.run(
        [*CLOUDSCAN, *arguments],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


def still_running(processes):
    """Those that have not ended. A zombie has, though nobody has collected it yet."""
    running = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process)
    return running


def new_database():
    """The URL of an empty PostgreSQL database where the tests run on one. Empty means SQLite."""
    if not (url := os.environ.get("TEST_DATABASE_URL")):
        return ""
    import psycopg

    name = f"cloudscan_{uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as postgres:
        postgres.execute(f"CREATE DATABASE {name}")
    return urlsplit(url)._replace(path=name).geturl()


class Server:
    """Starts at once on a free loopback port. As a context manager, it stops on exit."""

    def __init__(self, folder, *arguments, **environment):
        folder.mkdir(exist_ok=True)
        self.data_dir = folder / "data"
        self.environment = {
            "CLOUDSCAN_DATA_DIR": str(self.data_dir),
            "CLOUDSCAN_WORKERS": "1",
            "CLOUDSCAN_WEB_WORKERS": "1",
            "DATABASE_URL": environment.get("DATABASE_URL") or new_database(),
            **environment,
        }
        self._log = folder / "serve.log"
        self._command = [*CLOUDSCAN, "serve", "--port", "0", *arguments]
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)

    def start(self):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                self._command, env={**os.environ, **self.environment}, stdout=log, stderr=log
            )

    def processes(self):
        first = psutil.Process(self.process.pid)
        return [first, *first.children(recursive=True)]

    def peak_memory(self):
        """By part, the most kB that any one of its live processes has had."""
        peaks = {}
        for process in self.processes():
            with suppress(psutil.NoSuchProcess, FileNotFoundError):
                part = process.environ().get("Q_CLUSTER_NAME", "other")
                part = "web" if "gunicorn" in process.cmdline() else part
                status = Path(f"/proc/{process.pid}/status").read_text()
                for peak in re.findall(r"VmHWM:\s*(\d+)", status):
                    peaks[part] = max(peaks.get(part, 0), int(peak))
        return peaks

    def kill(self):
        """End every process at once, with no chance to tidy up."""
        processes = self.processes()
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        wait_for(lambda: not still_running(processes), "the processes to end")

    def run(self, *arguments):
        """Another command of the same install."""
        return run_cloudscan(*arguments, **self.environment)

    @property
    def output(self):
        return self._log.read_text()

    @property
    def url(self):
        """Such as http://127.0.0.1:41234, with no slash at the end."""

        def printed_url():
            assert self.process.poll() is None, self.output
            return re.search(r"http://127\.0\.0\.1:\d+", self.output)

        return wait_for(printed_url, "the server's address")[0]

    def status_of(self, path):
        http = HTTPConnection(urlsplit(self.url).netloc, timeout=PATIENCE_SECONDS)
        try:
            http.request("GET", path)
            return http.getresponse().status
        finally:
            http.close()

    def wait_until_healthy(self):
        wait_for(lambda: self.status_of("/healthz") == 200, "/healthz")

    @contextmanager
    def attached(self):
        """Point this process's ORM and file storage at the server's."""
        database = connection.settings_dict
        own_name = database["NAME"]
        connections.close_all()
        url = self.environment["DATABASE_URL"]
        database["NAME"] = urlsplit(url).path[1:] or str(self.data_dir / "cloudscan.sqlite3")
        try:
            with (
                override_settings(MEDIA_ROOT=self.data_dir / "files"),
                patch.dict(os.environ, DATABASE_URL=url),
            ):
                yield self
        finally:
            connections.close_all()
            database["NAME"] = own_name

    def empty(self):
        """Delete the attached data. Ids are not reused, so a late task finds nothing to change."""
        tables = set(connection.introspection.django_table_names()) - _TABLES_FILLED_AT_START
        statements = connection.ops.sql_flush(no_style(), sorted(tables))

        def flush():
            # On PostgreSQL this can lose a deadlock to a worker that is still at work.
            with suppress(OperationalError):
                connection.ops.execute_sql_flush(statements)
                return True

        wait_for(flush, "the tables to be emptied")
