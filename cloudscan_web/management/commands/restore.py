import sqlite3
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from cloudscan_web.backups import restore


class Command(BaseCommand):
    help = "Verify a backup, load it into an empty install, and migrate it to this version."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `backup` wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            count = restore(file)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"Cannot restore {file}: {error}") from error
        self.stdout.write(f"Restored the database and {count:,} stored files.")
