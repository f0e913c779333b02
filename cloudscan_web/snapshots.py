"""The database as one file, taken while it is in use, in the database's own format."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from django.core.management.base import CommandError
from django.db import connection

# The settings of a connection, and the variables by which PostgreSQL's programs learn them.
_VARIABLES = {"HOST": "PGHOST", "PORT": "PGPORT", "USER": "PGUSER", "PASSWORD": "PGPASSWORD"}


def take(path: Path) -> None:
    if connection.vendor == "sqlite":
        _copy_sqlite(connection.settings_dict["NAME"], path)
    else:
        _run_postgres("pg_dump", "--format=custom", f"--file={path}")


def load(path: Path) -> None:
    """All of it or none, into an empty database."""
    connection.close()
    if connection.vendor == "sqlite":
        _copy_sqlite(path, connection.settings_dict["NAME"])
    else:
        _run_postgres("pg_restore", "--single-transaction", "--no-owner", "--no-acl", str(path))


def _copy_sqlite(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def _run_postgres(program: str, *arguments: str) -> None:
    database = connection.settings_dict
    # In the environment, where other users cannot see the password.
    variables = {name: str(database[key]) for key, name in _VARIABLES.items() if database[key]}
    variables |= {f"PG{key.upper()}": str(value) for key, value in database["OPTIONS"].items()}
    command = [program, "--no-password", f"--dbname={database['NAME']}", *arguments]
    try:
        subprocess.run(command, env=os.environ | variables, check=True)
    except FileNotFoundError as error:
        raise CommandError(f"{program} is missing. Install PostgreSQL's client tools.") from error
    except subprocess.CalledProcessError as error:
        raise CommandError(f"{program} failed, for the reason above.") from error
