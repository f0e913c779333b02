from typing import Any

from django.core.files.storage import default_storage
from django.core.management.base import BaseCommand, CommandError

from extraction.models import ModelVersion
from review import storage
from review.models import Document
from review.text import printable


class Command(BaseCommand):
    help = "Check each original and model against its hash. Exit with 1 if any is lost or damaged."

    def handle(self, *args: Any, **options: Any) -> None:
        hashes = list(Document.objects.order_by().values_list("sha256", flat=True).distinct())
        versions = list(ModelVersion.objects.all())
        faults = 0
        for sha256 in hashes:
            if fault := fault_of(storage.name_for(sha256), sha256):
                # Asked anew, since a file rightly goes when its last document is deleted.
                for document in Document.objects.filter(sha256=sha256):
                    faults += 1
                    self.stdout.write(printable(f"Document {document.pk} ({document}): {fault}"))
        for version in versions:
            if fault := fault_of(str(version.weights), version.sha256):
                faults += 1
                self.stdout.write(f"{version}: {fault}")
        if faults:
            raise CommandError(
                f"Documents and models without a sound file: {faults:,}. "
                "Copy the files from a backup, or upload the same invoices again."
            )
        self.stdout.write(f"All {len(hashes) + len(versions):,} files match their hashes.")


def fault_of(name: str, sha256: str) -> str:
    try:
        with default_storage.open(name) as file:
            return "" if storage.sha256_of(file) == sha256 else f"{name} is damaged"
    except FileNotFoundError:
        return f"{name} is missing"
    except OSError as error:
        return f"{name} cannot be read: {error.strerror}"
