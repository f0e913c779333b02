"""From the accept key to the next invoice on the screen, beside loading the page afresh.

    python -m benchmarks.desk [FILE...]

Runs a real server and Chromium. The files, by default the samples, are shown in turn beside a form
with ten line items. Times are the browser's own, up to the frame after the first page is drawn.
"""

import os
import shutil
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

import django
from playwright.sync_api import Page, sync_playwright

INVOICES = 30
# How long the clerk looks at each invoice, which is when the next one is fetched.
LOOK_MS = 2000
SAMPLES = Path(__file__).parents[1] / "review" / "samples"

STOPWATCH = """
let started = 0;
addEventListener("keydown", (event) => { started = event.timeStamp; }, true);
const stop = () => setTimeout(() => { window.drawnAfter = performance.now() - started; });
new MutationObserver(([{ target }]) => {
  if (target.dataset.shows && target.querySelector(".drawn")) requestAnimationFrame(stop);
}).observe(document, { subtree: true, attributeFilter: ["data-shows"] });
"""


def line_up(files: list[Path]) -> None:
    from extraction.invoice import Invoice, Value
    from extraction.pipeline import Extraction
    from extraction.reading import read
    from tests.review.seed import plain_fields, seed_extraction

    readings = [(path.read_bytes(), read(path)) for path in files[: INVOICES + 1]]
    for index, (content, words) in enumerate(islice(cycle(readings), INVOICES + 1)):
        fields = {name: Value(text) for name, text in plain_fields().items()}
        tenth = Value(f"{float(fields['net_total'].value) / 10:.2f}")
        line = {"description": Value("Paper"), "quantity": Value("1"), "amount": tenth}
        # The same bytes twice would be flagged as a duplicate.
        file = content + b"\n" * index
        seed_extraction(Extraction(Invoice(fields, (line,) * 10), words), file=file)


def take_time(page: Page) -> float:
    page.wait_for_function("() => window.drawnAfter", polling=250)
    milliseconds: float = page.evaluate("window.drawnAfter")
    page.evaluate("delete window.drawnAfter")
    page.wait_for_timeout(LOOK_MS)
    return milliseconds


def measure(url: str) -> dict[str, list[float]]:
    from tests.support.users import create_user, signed_in_client

    session = signed_in_client(create_user("clerk")).cookies["sessionid"].value
    times: dict[str, list[float]] = {"Accept to next invoice": [], "Loading the page afresh": []}
    accepts, loads = times.values()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
        page.add_init_script(STOPWATCH)
        page.goto(f"{url}/documents/next/")
        take_time(page)
        for _ in range(INVOICES):
            page.keyboard.press("Control+Enter")
            accepts.append(take_time(page))
        for _ in range(INVOICES // 3):
            page.reload()
            loads.append(take_time(page))
    return times


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.support.server import Server

    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        server.wait_until_healthy()
        with server.attached():
            line_up([Path(each) for each in sys.argv[1:]] or sorted(SAMPLES.glob("*.pdf")))
            times = measure(server.url)
    for name, each in times.items():
        slow = quantiles(each, n=20, method="inclusive")[-1]
        print(f"{name:<24} median {median(each):4.0f} ms, 95th percentile {slow:4.0f} ms")
    accepts, loads = map(median, times.values())
    print(f"An accept takes {accepts / loads:.2f} of a page load.")


if __name__ == "__main__":
    main()
