from typing import Any

from django.core.files.storage import default_storage
from django.core.management.base import BaseCommand, CommandError

from review import storage
from review.models import Document


class Command(BaseCommand):
    help = "Check each stored original against its hash. Exit with 1 if any is missing or damaged."

    def handle(self, *args: Any, **options: Any) -> None:
        hashes = list(Document.objects.order_by().values_list("sha256", flat=True).distinct())
        faults = 0
        for sha256 in filter(None, hashes):
            if fault := fault_of(sha256):
                # Asked anew, since a file rightly goes when its last document is deleted.
                for document in Document.objects.filter(sha256=sha256):
                    faults += 1
                    self.stdout.write(
                        f"Document {document.pk} ({document.name}): {document.file} {fault}"
                    )
        if faults:
            raise CommandError(
                f"Documents without a sound original: {faults:,}. "
                "Upload the same files again, or copy them from a backup."
            )
        self.stdout.write(f"All {len(hashes):,} originals match their hashes.")


def fault_of(sha256: str) -> str:
    try:
        with default_storage.open(storage.name_for(sha256)) as file:
            return "" if storage.sha256_of(file) == sha256 else "is damaged"
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read: {error.strerror}"
