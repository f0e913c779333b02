import errno
import ipaddress
import os
import signal
import socket
import sys
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connections
from django.utils import timezone
from django_q.models import Schedule

from cloudscan_web import first_run, health
from cloudscan_web.paths import DATA_DIR
from cloudscan_web.supervisor import Program, supervise
from review.tasks import sweep

# -P keeps a folder named like one of our packages, where the user stands, from being imported.
PYTHON_MODULE = [sys.executable, "-P", "-m"]


class Command(BaseCommand):
    help = "Migrate the database, then run the web server and the workers until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        with listen(host, port) as listener:
            call_command("migrate", interactive=False, verbosity=0)
            health.forget_local_workers()
            start_sweeping()
            stop_signals = catch_stop_signals()
            self.announce(listener)
            connections.close_all()
            supervise([web_server(listener), *clusters()], until=lambda: bool(stop_signals))

    def announce(self, listener: socket.socket) -> None:
        url = settings.PUBLIC_URL.origin if settings.PUBLIC_URL else local_url(listener)
        self.stdout.write(f"CloudScan is at {url}/ and keeps its data in {DATA_DIR}")
        if not first_run.admin_exists():
            self.stdout.write("Open this link to create the first admin:")
            self.stdout.write(f"\n    {url}{first_run.link_path()}\n\n")
        self.stdout.write("Ctrl-C stops it.")
        self.stdout.flush()


def listen(host: str, port: int) -> socket.socket:
    """The socket is ours, not gunicorn's, so that visitors wait through a start or a restart."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not 0 <= port <= 65535:
        raise CommandError(f"A port is a number from 0 to 65535, not {port}.")
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use. Stop the program that uses it, or pass --port."
            ) from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def start_sweeping() -> None:
    """Resume the reading that the last run left unfinished, now and then every minute."""
    sweep()
    Schedule.objects.update_or_create(
        name="Resume lapsed reading",
        defaults={
            "func": "review.tasks.sweep",
            "schedule_type": Schedule.MINUTES,
            "minutes": 1,
            "next_run": timezone.now(),
        },
    )


def catch_stop_signals() -> list[int]:
    caught: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: caught.append(number))
    return caught


def web_server(listener: socket.socket) -> Program:
    host = listener.getsockname()[0]
    environment = {}
    if not (settings.PUBLIC_URL or ipaddress.ip_address(host).is_loopback):
        # Opened to a network with no address of its own: colleagues use whichever name they have.
        environment["CLOUDSCAN_ALLOWED_HOSTS"] = os.environ.get("CLOUDSCAN_ALLOWED_HOSTS", "*")
    return Program(
        "web server",
        [
            *PYTHON_MODULE,
            "gunicorn",
            "--config=python:cloudscan_web.gunicorn",
            f"--bind=fd://{listener.fileno()}",
        ],
        environment,
        inherited_fds=[listener.fileno()],
    )


def clusters() -> list[Program]:
    return [
        Program(
            f"{queue} cluster",
            [*PYTHON_MODULE, "cloudscan_web", "qcluster", "--skip-checks"],
            {"Q_CLUSTER_NAME": queue},
        )
        for queue in (settings.Q_CLUSTER["name"], *settings.Q_CLUSTER["ALT_CLUSTERS"])
    ]
