import sqlite3
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from cloudscan_web.backups import back_up


class Command(BaseCommand):
    help = "Write the database, the stored files and the secret key to one file, while serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the ZIP file to make")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            count = back_up(file)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"No backup was written to {file}: {error}") from error
        self.stdout.write(f"Backed up the database and {count:,} stored files to {file}")
