"""A real `cloudscan serve` with its default settings, driven over HTTP with generated invoices.

    python -m benchmarks.serving [single] [many] [scans] [largest] [restart]

Times are by the clock, so run it on an idle machine.
"""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from email.message import EmailMessage
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pypdfium2 as pdfium

from benchmarks import bench
from extraction.reading import limits
from review.models import Document
from tests.support.api import Api
from tests.support.scans import scanned
from tests.support.server import Server
from tests.support.users import create_user

SINGLE, AT_ONCE, CONNECTIONS, SCANS, BEHIND = 41, 1000, 4, 20, 9


def wait_for_reading(poll: float = 0.1, **which: Any) -> None:
    while Document.objects.filter(status__in=["queued", "reading"], **which).exists():
        time.sleep(poll)
    assert not Document.objects.filter(status="failed", **which).exists()


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def until_ready(api: Api, file: bytes) -> float:
    return seconds(lambda: wait_for_reading(0.005, pk=api.upload(file)))


def cpu_seconds(server: Server) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in server.processes())


def single(server: Server, api: Api) -> None:
    times = []
    for index, file in enumerate(bench.pdfs(SINGLE, pages=1)):
        # Spread over the workers' polling, as uploads are.
        time.sleep(0.1 + 0.1 * index / SINGLE)
        times.append(until_ready(api, file))
    print(f"Upload to ready, one text page: median {median(times):.3f} s, most {max(times):.3f} s")
    cpu = cpu_seconds(server)
    time.sleep(5)
    print(f"Idle: {(cpu_seconds(server) - cpu) / 5:.1%} of a core")


def many(server: Server, api: Api) -> None:
    files, cpu, started = bench.pdfs(AT_ONCE), cpu_seconds(server), time.perf_counter()
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        ids = list(threads.map(api.upload, files))
    wait_for_reading()
    taken, cpu = time.perf_counter() - started, cpu_seconds(server) - cpu
    documents = Document.objects.filter(pk__in=ids)
    assert not documents.filter(needs_ocr=True).exists()
    pages = documents.filter(pages__isnull=False).count()
    print(f"{AT_ONCE:,} at once, {pages:,} pages: {taken:.1f} s, {cpu:.1f} s of CPU")


def scans(server: Server, api: Api) -> None:
    files = bench.pdfs(SCANS, pages=1)
    pile, started = [*map(scanned, files)], time.perf_counter()
    for file in pile:
        api.upload(file)
    behind = median(until_ready(api, file) for file in files[:BEHIND])
    unread = Document.objects.filter(status__in=["queued", "reading"]).count()
    wait_for_reading()
    print(f"A text page behind {SCANS} scans: median {behind:.3f} s, with {unread} scans unread")
    print(f"The {SCANS} scans: {time.perf_counter() - started:.1f} s")


def largest(server: Server, api: Api) -> None:
    """Files at the limits, read and then shown."""
    (page,) = bench.pdfs(1, pages=1)
    picture = pdfium.PdfDocument(page)[0].render(2).to_pil().convert("RGBA")
    picture.resize((10_000, limits.MAX_PIXELS // 10_000), 0).save(
        png := BytesIO(), "PNG", compress_level=1
    )
    with ZipFile(archive := BytesIO(), "w", ZIP_DEFLATED) as members:
        members.writestr("large.pdf", page.ljust(limits.MAX_BYTES))
    mail = EmailMessage()
    mail["From"] = "billing@supplier.example"
    mail.add_attachment(page.ljust(limits.MAX_BYTES * 7 // 10), "application", "pdf")
    files = {
        "150 megapixels": png.getvalue(),
        "100 MB": page.ljust(limits.MAX_BYTES),
        "100 MB in a ZIP": archive.getvalue(),
        "70 MB in a mail": mail.as_bytes(),
        f"{limits.MAX_PAGES} pages": bench.long_pdf(limits.MAX_PAGES),
    }
    for name, file in files.items():
        with ThreadPoolExecutor() as threads:
            reading, peak = threads.submit(until_ready, api, file), 0
            # A worker that has grown large is replaced as soon as it is done.
            while not reading.done():
                peak = max(peak, *server.peak_memory().values())
                time.sleep(0.2)
        for part in ("pdf/", ""):
            path = f"documents/{Document.objects.latest('pk').pk}/{part}"
            api.request("GET", path).raise_for_status()
        print(
            f"{name}: ready in {reading.result():.1f} s. "
            f"Peak MB so far: {peak / 1000:.0f}, web {server.peak_memory()['web'] / 1000:.0f}"
        )


def restart(server: Server, api: Api) -> None:
    pk = api.upload(bench.long_pdf(100))
    while Document.objects.get(pk=pk).status == "queued":
        time.sleep(0.005)
    server.kill()
    server.start()
    print(f"Killed while reading 100 pages: ready {seconds(wait_for_reading):.0f} s later")


def print_memory(server: Server) -> None:
    peaks = (f"{part} {kb / 1000:.0f}" for part, kb in server.peak_memory().items())
    total = sum(each.memory_full_info().pss for each in server.processes())
    print(f"    Peak MB of a process: {', '.join(peaks)}. All now: {total / 1e6:.0f}", flush=True)


def main() -> None:
    parts = {each.__name__: each for each in (single, many, scans, largest, restart)}
    chosen = [parts[name] for name in sys.argv[1:] or parts]
    defaults = {"CLOUDSCAN_WORKERS": "", "CLOUDSCAN_WEB_WORKERS": ""}
    with TemporaryDirectory() as folder, Server(Path(folder), **defaults) as server:
        print(f"First start until healthy: {seconds(server.wait_until_healthy):.1f} s")
        with server.attached():
            api = Api(server, create_user("clerk"))
            for part in chosen:
                part(server, api)
                print_memory(server)


if __name__ == "__main__":
    main()
