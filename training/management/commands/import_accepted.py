import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from review.errors import ReviewError
from review.text import printable
from training.importing import import_accepted
from training.importing.headings import COLUMNS
from training.importing.ledger import Ledger
from training.management.database import require_database

TABLES = (".csv", ".tsv", ".xlsx")


class Command(BaseCommand):
    help = (
        "Import invoices that are booked already: documents with their UBL, hybrid PDFs, "
        "or documents with a ledger's CSV or XLSX of values."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
        parser.add_argument("--ledger", type=Path, help="by default, the table among the paths")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=HEADING",
            help="the heading of a field's column, such as number=Bilag",
        )
        parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)

    def handle(
        self,
        *args: Any,
        paths: list[Path],
        ledger: Path | None,
        column: list[str],
        jobs: int,
        **options: Any,
    ) -> None:
        files = list(dict.fromkeys(file for path in paths for file in _files(path)))
        tables = [file for file in files if file.suffix.lower() in TABLES]
        if len(tables) > 1 and not ledger:
            raise CommandError(f"Choose one with --ledger: {', '.join(map(str, tables))}")
        table = ledger or next(iter(tables), None)
        documents = [file for file in files if file not in (*tables, table)]
        if not documents:
            raise CommandError("There are no documents to import.")
        values = _ledger(table, column) if table else None
        if values:
            self.stdout.write(f"Columns taken from {table}: {', '.join(values.columns)}")
        require_database()
        counts = {True: 0, False: 0}
        for outcome in import_accepted(documents, values, max(jobs, 1)):
            counts[outcome.imported] += 1
            verb = "Imported" if outcome.imported else "Skipped"
            self.stdout.write(printable(f"{verb} {outcome.subject}: {outcome.note}"))
        self.stdout.write(f"{counts[True]} imported, {counts[False]} skipped.")


def _files(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for each in sorted(path.iterdir()):
            # Hidden files, and the lock file of a workbook that is open.
            if not each.name.startswith((".", "~$")) and not (each.is_dir() and each.is_symlink()):
                yield from _files(each)
    elif path.is_file():
        yield path
    else:
        raise CommandError(f"There is no file or folder {path}.")


def _ledger(path: Path, columns: list[str]) -> Ledger:
    headings = {}
    for each in columns:
        name, _, heading = each.partition("=")
        if name not in COLUMNS or not heading:
            raise CommandError(f"--column takes FIELD=HEADING. The fields: {', '.join(COLUMNS)}")
        headings[name] = heading
    try:
        return Ledger(path.read_bytes(), headings)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    except ReviewError as error:
        raise CommandError(f"{path}: {error}") from error
