import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from review import exports
from review.errors import ReviewError
from review.exports import batches
from review.exports.sheets import csv_lines
from review.exports.table import Shape
from review.models import Batch, Dialect, Document, Layout, Party, Rows
from review.recognition import known_as


class Command(BaseCommand):
    help = "Write accepted invoices as a table, or as a ZIP of UBL files with their originals."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=exports.FORMATS, help="csv, or a batch's own")
        parser.add_argument(
            "-o", "--output", type=Path, help="the file to write; without it, CSV is printed"
        )
        parser.add_argument("--rows", choices=Rows.values, default=Rows.INVOICE.value)
        parser.add_argument("--dialect", choices=Dialect.values, default=Dialect.ENGLISH.value)
        parser.add_argument("--layout", metavar="NAME", help="a saved choice of columns")
        parser.add_argument("--company", metavar="NAME", help="only this company's invoices")
        which = parser.add_mutually_exclusive_group()
        which.add_argument(
            "--new", action="store_true", help="make a batch of what is not yet exported"
        )
        which.add_argument("--batch", type=int, metavar="N", help="write a batch again")

    def handle(self, *args: Any, output: Path | None, **options: Any) -> None:
        if Document._meta.db_table not in connection.introspection.table_names():
            raise CommandError("There is no database here yet. Is CLOUDSCAN_DATA_DIR right?")
        if output:
            self.write_file(output, options)
            return
        if options["format"] not in (None, "csv"):
            raise CommandError("Only CSV can be printed. Name the file with --output.")
        export = self.choose({**options, "format": "csv"})
        for line in csv_lines(export.postings, export.shape):
            self.stdout.write(line, ending="")

    def write_file(self, output: Path, options: dict[str, Any]) -> None:
        """An earlier export of the same name stays until the new one is whole."""
        if output.exists() and not output.is_file():
            raise CommandError(f"{output} is not a plain file.")
        try:
            with TemporaryDirectory(dir=output.parent, prefix=".") as folder:
                partial = Path(folder, output.name)
                with partial.open("wb") as file:
                    file.writelines(self.choose(options).chunks())
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(output)
        except OSError as error:
            raise CommandError(f"Cannot write {output}: {error.strerror}.") from error

    def choose(self, options: dict[str, Any]) -> exports.Export:
        if (number := options["batch"]) is not None:
            if not (batch := Batch.objects.filter(pk=number).first()):
                raise CommandError(f"There is no batch {number}.")
            return exports.of_batch(batch, options["format"])
        format, company = options["format"] or "csv", _company(options["company"])
        shape = Shape.of(_layout(options["layout"]), options["rows"], options["dialect"])
        if not options["new"]:
            theirs = Document.objects.filter(**{"company": company} if company else {})
            return exports.of_accepted(theirs, format, shape)
        try:
            batch = batches.create(user=None, format=format, shape=shape, company=company)
        except ReviewError as error:
            raise CommandError(error.message) from error
        self.stderr.write(f"Made batch {batch.pk}. --batch {batch.pk} writes it again.", str)
        return exports.of_batch(batch)


def _company(name: str | None) -> Party | None:
    company = known_as(Party.Role.COMPANY, "name", name)
    if name is not None and not company:
        raise CommandError(f"No company of ours is called {name}.")
    return company


def _layout(name: str | None) -> Layout | None:
    layout = Layout.objects.filter(name=name).first()
    if name is not None and not layout:
        raise CommandError(f"No saved choice of columns is called {name}.")
    return layout
