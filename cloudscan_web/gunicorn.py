"""Gunicorn's settings under `cloudscan serve`."""

import resource

from cloudscan_web import environment

_OPEN_FILES = 10_000

wsgi_app = "cloudscan_web.wsgi"
workers = environment.count("CLOUDSCAN_WEB_WORKERS", default=2)
# Threads keep a slow upload, or a browser's idle connection, from holding up other clerks.
worker_class = "gthread"
threads = 8
preload_app = True
loglevel = "warning"
control_socket_disable = True


def on_starting(server: object) -> None:
    """An upload of 1,000 files holds them all open, and a process is often allowed only 1,024."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    soft = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
