import errno
import ipaddress
import os
import signal
import socket
import sys
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection, connections

from cloudscan_web import first_run, health
from cloudscan_web.paths import DATA_DIR
from cloudscan_web.supervisor import Program, supervise
from review import storage
from review.management.commands import relay

# -P keeps a folder named like one of our packages, where the user stands, from being imported.
PYTHON_MODULE = [sys.executable, "-P", "-m"]
QUEUES = [settings.Q_CLUSTER["name"], *settings.Q_CLUSTER["ALT_CLUSTERS"]]
PARTS = ["web", *QUEUES, "relay"]


class Command(BaseCommand):
    help = "Migrate the database, then run the web server and the workers until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument(
            "--only",
            nargs="+",
            choices=PARTS,
            default=PARTS,
            help="the parts to run on this host, where others run the rest",
        )

    def handle(self, *args: Any, host: str, port: int, only: list[str], **options: Any) -> None:
        queues = [queue for queue in QUEUES if queue in only]
        programs = [cluster(queue) for queue in queues]
        if "relay" in only:
            # A bad setting is to stop the server now, rather than the relay again and again.
            relay.jobs()
            programs.append(Program("relay", [*PYTHON_MODULE, "cloudscan_web", "relay"]))
        with listen(host, port) if "web" in only else nullcontext() as listener:
            migrate()
            health.forget_local_workers(queues)
            stop_signals = catch_stop_signals()
            if listener:
                check_storage()
                programs.append(web_server(listener))
                self.announce(listener)
            else:
                self.stdout.write(f"CloudScan runs these parts here: {', '.join(only)}")
            self.stdout.write("Ctrl-C stops it.")
            self.stdout.flush()
            connections.close_all()
            supervise(programs, until=lambda: bool(stop_signals))

    def announce(self, listener: socket.socket) -> None:
        url = settings.PUBLIC_URL.origin if settings.PUBLIC_URL else local_url(listener)
        self.stdout.write(f"CloudScan is at {url}/ and keeps its data in {DATA_DIR}")
        if not first_run.admin_exists():
            self.stdout.write("Open this link to create the first admin:")
            self.stdout.write(f"\n    {url}{first_run.link_path()}\n\n")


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


def migrate() -> None:
    if connection.vendor == "postgresql":
        # Hosts that start together take turns. The lock goes with the connection.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(hashtext('cloudscan migrate'))")
    call_command("migrate", interactive=False, verbosity=0)


def check_storage() -> None:
    """A wrong bucket or key is to show now, not on the first upload."""
    try:
        next(storage.stored_names(), None)
    except OSError as error:
        raise CommandError(f"The file storage cannot be used: {error.strerror}") from error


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


def cluster(queue: str) -> Program:
    command = [*PYTHON_MODULE, "cloudscan_web", "work"]
    return Program(f"{queue} cluster", command, {"Q_CLUSTER_NAME": queue})
