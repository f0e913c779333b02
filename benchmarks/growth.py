"""Whether ten times the pages, or the exported invoices, take ten times the CPU time and memory.

    python -m benchmarks.growth [pages] [csv] [xlsx] [ubl]

UBL takes the longest by far.
"""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

from django.core.files.base import ContentFile
from django.core.management import call_command

from benchmarks import bench
from benchmarks.large_install import grow
from extraction.pipeline import extract, warm_up
from review import storage
from review.models import Document
from tests.review.seed import invoice_pdf

PAGES, INVOICES = (10, 100), (10_000, 100_000)


def pages(folder: Path) -> None:
    warm_up()
    for count in PAGES:
        (file := folder / "long.pdf").write_bytes(bench.long_pdf(count))
        seconds = min(repeat(partial(extract, file), timer=time.process_time, number=1))
        megabytes = bench.cost_of("extract", file).megabytes
        print(f"{count} pages: {seconds:.2f} s of CPU, warm; {megabytes:.0f} MB")


def exports(formats: list[str], folder: Path) -> None:
    call_command("migrate", verbosity=0)
    original = storage.store(ContentFile(invoice_pdf()))
    for start, stop in zip((0, *INVOICES), INVOICES, strict=False):
        grow(start, stop, statuses={"accepted": 1})
        Document.objects.update(sha256=original)
        for format in formats:
            cost = bench.cost_of("export", f"--format={format}", f"--output={folder / 'export'}")
            print(f"{stop:,} invoices as {format}: {cost}", flush=True)


def main() -> None:
    parts = sys.argv[1:] or ["pages", "csv", "xlsx", "ubl"]
    with TemporaryDirectory() as folder:
        if "pages" in parts:
            pages(Path(folder))
        if formats := [part for part in parts if part != "pages"]:
            exports(formats, Path(folder))


if __name__ == "__main__":
    main()
