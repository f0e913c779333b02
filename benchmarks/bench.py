"""What the benchmarks of the product share. Importing this sets up Django on a scratch folder."""

# ruff: noqa: E402

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from io import BytesIO
from itertools import count, islice
from typing import NamedTuple

import django
import pypdfium2 as pdfium

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.support.server import CLOUDSCAN
from training.generator import Generated, generate
from training.generator.pdf import to_pdf

# Far from the seeds of any training.
FIRST_SEED = 5 * 10**9
# A process inherits its parent's peak of memory, so a small one stands in between.
_METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print([time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000])
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    # Of the largest process.
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} s of CPU, {self.megabytes:.0f} MB"


def cost_of(*arguments: object) -> Cost:
    """Of one `cloudscan` command."""
    command = [sys.executable, "-S", "-c", _METER, *CLOUDSCAN, *map(str, arguments)]
    return Cost(*json.loads(subprocess.check_output(command)))


def invoices(how_many: int, *, pages: int | None = None) -> Iterator[Generated]:
    """Each from a sender of its own, in any language, as a text PDF would have it."""
    drawn = (generate(seed, scanned_share=0) for seed in count(FIRST_SEED))
    real = (each for each in drawn if each.invoice.fields)
    return islice((each for each in real if pages in (None, len(each.document.pages))), how_many)


def pdfs(how_many: int, *, pages: int | None = None) -> list[bytes]:
    return [to_pdf(each.document) for each in invoices(how_many, pages=pages)]


def long_pdf(pages: int) -> bytes:
    """Ten different pages, over and over."""
    sources, whole = [*map(pdfium.PdfDocument, pdfs(10, pages=1))], pdfium.PdfDocument.new()
    for index in range(pages):
        whole.import_pages(sources[index % len(sources)])
    whole.save(file := BytesIO())
    return file.getvalue()
