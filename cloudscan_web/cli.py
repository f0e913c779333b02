"""The `cloudscan` command."""

import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class
from django.db import OperationalError

from cloudscan_web.paths import DATA_DIR, create_data_dir

SETTINGS = "cloudscan_web.settings"
_INFORMATIVE = {"help", "--help", "-h", "version", "--version"}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "help"

    if command == "extract":
        # It needs no database and no data folder, and starts sooner without settings or apps.
        load_command_class("extraction", command).run_from_argv(sys.argv)
        return

    os.environ["DJANGO_SETTINGS_MODULE"] = SETTINGS
    try:
        if command not in _INFORMATIVE:
            prepare_state()
        execute_from_command_line(["cloudscan", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {error}")


def prepare_state() -> None:
    # The database and the invoices are private, wherever the data folder lies.
    os.umask(0o077)
    try:
        create_data_dir()
    except OSError as error:
        sys.exit(
            f"Cannot keep data in {DATA_DIR}: {error.strerror}. "
            "Set CLOUDSCAN_DATA_DIR to a folder that you can write to."
        )
    # Django would keep a bad setting to itself until something else trips over it.
    import_module(SETTINGS)
