"""Gunicorn's settings under `cloudscan serve`."""

from cloudscan_web import environment

wsgi_app = "cloudscan_web.wsgi"
workers = environment.count("CLOUDSCAN_WEB_WORKERS", default=2)
# Threads keep a slow upload, or a browser's idle connection, from holding up other clerks.
worker_class = "gthread"
threads = 8
preload_app = True
loglevel = "warning"
control_socket_disable = True
