"""Benchmarks of learning. Importing this sets up an empty install, which is deleted on exit."""

import os
import tempfile

import django
from django.core.management import call_command

_folder = tempfile.TemporaryDirectory(prefix="cloudscan-benchmark-")
os.environ.update(
    CLOUDSCAN_DATA_DIR=_folder.name,
    CLOUDSCAN_SECRET_KEY="only-for-this-benchmark",
    DATABASE_URL="",
    DJANGO_SETTINGS_MODULE="cloudscan_web.settings",
)
django.setup()
call_command("migrate", verbosity=0)
