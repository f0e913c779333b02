"""A real `cloudscan serve` with its default settings, driven over HTTP.

    python -m benchmarks.serving

Upload to ready, 1,000 PDFs at once, a text PDF behind scans, long files, a restart, and memory.
Times are by the clock, so run it on an idle machine.
"""

import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from statistics import median
from typing import Any

import django
import psutil
import pypdfium2 as pdfium

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from review.models import Document  # noqa: E402
from tests.review.seed import invoice_pdf  # noqa: E402
from tests.support.api import Api  # noqa: E402
from tests.support.server import Server  # noqa: E402
from tests.support.users import create_user  # noqa: E402

SINGLE, AT_ONCE, CONNECTIONS, SCANS = 41, 1000, 4, 12


def wait_for_reading(poll: float, **which: Any) -> None:
    while Document.objects.filter(status__in=["queued", "reading"], **which).exists():
        time.sleep(poll)
    assert not Document.objects.filter(status="failed").exists()


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def until_ready(api: Api, file: bytes) -> float:
    return seconds(lambda: wait_for_reading(0.005, pk=api.upload(file)))


def all_at_once(api: Api, files: list[bytes]) -> None:
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        list(threads.map(api.upload, files))
    wait_for_reading(0.1)


def long_pdf(pages: int) -> bytes:
    pdf = pdfium.PdfDocument.new()
    pdf.import_pages(pdfium.PdfDocument(invoice_pdf()), [0] * pages)
    pdf.save(file := BytesIO())
    return file.getvalue()


def scan() -> bytes:
    picture = pdfium.PdfDocument(invoice_pdf())[0].render(200 / 72).to_pil()
    picture.save(file := BytesIO(), "PDF", resolution=200)
    return file.getvalue()


def cpu_seconds(server: Server) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in server.processes())


def print_memory(server: Server) -> None:
    peaks: dict[str, float] = {}
    shared_out = 0
    for process in server.processes():
        with suppress(psutil.NoSuchProcess):
            part = process.environ().get("Q_CLUSTER_NAME", "serve")
            part = "web" if "gunicorn" in process.cmdline() else part
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = int(status.partition("VmHWM:")[2].split()[0]) / 1000
            peaks[part] = max(peaks.get(part, 0), peak)
            shared_out += process.memory_full_info().pss
    print("Peak MB of a process:", ", ".join(f"{part} {mb:.0f}" for part, mb in peaks.items()))
    print(f"All processes now, shared pages counted once: {shared_out / 1e6:.0f} MB")


def measure(server: Server, api: Api) -> None:
    times = [until_ready(api, invoice_pdf()) for _ in range(SINGLE)]
    print(f"Upload to ready, one text page: median {median(times):.3f} s")

    files, cpu = [invoice_pdf() for _ in range(AT_ONCE)], cpu_seconds(server)
    taken = seconds(lambda: all_at_once(api, files))
    print(f"{AT_ONCE:,} at once: {taken:.1f} s, {cpu_seconds(server) - cpu:.1f} s of CPU")
    assert not Document.objects.filter(needs_ocr=True).exists()

    short, long = (min(until_ready(api, long_pdf(pages)) for _ in range(3)) for pages in (10, 100))
    print(f"10 pages {short:.2f} s, 100 pages {long:.2f} s: {long / short:.1f} times")

    for file in [scan() for _ in range(SCANS)]:
        api.upload(file)
    behind = median(until_ready(api, invoice_pdf()) for _ in range(5))
    left = seconds(lambda: wait_for_reading(0.1))
    print(f"A text page behind {SCANS} scans: {behind:.2f} s. The scans took {left:.0f} s more.")
    print_memory(server)

    pk = api.upload(long_pdf(100))
    while Document.objects.get(pk=pk).status == "queued":
        time.sleep(0.005)
    server.kill()
    server.start()
    print(f"Killed while reading: ready {seconds(lambda: wait_for_reading(0.1)):.0f} s after")


def main() -> None:
    defaults = {"CLOUDSCAN_WORKERS": "", "CLOUDSCAN_WEB_WORKERS": ""}
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), **defaults) as server:
        print(f"First start until healthy: {seconds(server.wait_until_healthy):.0f} s")
        with server.attached():
            measure(server, Api(server, create_user("clerk")))


if __name__ == "__main__":
    main()
