import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from review import exports
from review.models import Document


class Command(BaseCommand):
    help = "Write the accepted invoices as one CSV table, or as a ZIP of UBL files."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=["csv", "ubl"], default="csv")
        parser.add_argument(
            "-o", "--output", type=Path, help="the file to write; without it, CSV is printed"
        )

    def handle(self, *args: Any, format: str, output: Path | None, **options: Any) -> None:
        if Document._meta.db_table not in connection.introspection.table_names():
            raise CommandError("There is no database here yet. Is CLOUDSCAN_DATA_DIR right?")
        if output:
            _write_file(format, output)
        elif format == "csv":
            for line in exports.export_csv(Document.objects.all(), user=None):
                self.stdout.write(line, ending="")
        else:
            raise CommandError("UBL files come as a ZIP. Name it with --output.")


def _write_file(format: str, output: Path) -> None:
    """An earlier export of the same name stays until the new one is whole."""
    if output.exists() and not output.is_file():
        raise CommandError(f"{output} is not a plain file.")
    try:
        with TemporaryDirectory(dir=output.parent, prefix=".") as folder:
            partial = Path(folder, output.name)
            with partial.open("wb") as file:
                _write(format, file)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(output)
    except OSError as error:
        raise CommandError(f"Cannot write {output}: {error.strerror}.") from error


def _write(format: str, file: IO[bytes]) -> None:
    if format == "ubl":
        exports.export_ubl_zip(Document.objects.all(), file, user=None)
    else:
        file.write(exports.BYTE_ORDER_MARK.encode())
        file.writelines(map(str.encode, exports.export_csv(Document.objects.all(), user=None)))
