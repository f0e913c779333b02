"""Has the `cloudscan` beside this Python serve, read an invoice, accept it and export it."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from reportlab.pdfgen.canvas import Canvas

CLOUDSCAN = str(Path(sys.executable).with_name("cloudscan"))
PATIENCE_SECONDS = 180
PAGE = [
    ("Harbour Print Ltd", "INVOICE"),
    ("12 Quay Street, Bristol BS1 4DJ", ""),
    ("Invoice number:", "HP-20417"),
    ("Invoice date:", "14 March 2026"),
    ("Subtotal", "400.00"),
    ("VAT 20%", "80.00"),
    ("Total GBP", "480.00"),
]


class Site:
    def __init__(self, url: str, token: str = "") -> None:
        self.url = url
        self.token = token

    def call(
        self, path: str, body: bytes | None = None, content_type: str = "application/json"
    ) -> tuple[int, bytes]:
        headers = {"Authorization": f"Token {self.token}", "Content-Type": content_type}
        try:
            with build_opener(ProxyHandler({})).open(Request(self.url + path, body, headers)) as ok:
                return ok.status, ok.read()
        except HTTPError as refusal:
            return refusal.code, refusal.read()

    def json(self, path: str) -> Any:
        return json.loads(self.call(path)[1])


def main() -> None:
    for name in [name for name in os.environ if name.startswith(("CLOUDSCAN_", "DATABASE_URL"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CLOUDSCAN_DATA_DIR"] = f"{scratch}/data"
        invoice = write_invoice(Path(scratch, "invoice.pdf"))
        fields = json.loads(cloudscan("extract", str(invoice)))["fields"]
        check("extract finds the total", fields["total"]["value"] == "480.00")

        serve = [CLOUDSCAN, "serve", "--port=0"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                greeting = "".join(islice(server.stdout or [], 4))
                link = re.search(r"(http://\S+)(/welcome/\S+)", greeting)
                if link is None:
                    sys.exit(f"FAILED  serve printed no first-run link: {greeting}")
                check_pages(Site(link[1]), first_run_path=link[2])
                check_the_job(Site(link[1], create_token()), invoice)
            finally:
                server.terminate()
        check("serve stops cleanly", server.returncode == 0)


def check_pages(site: Site, first_run_path: str) -> None:
    wait_until("/healthz answers 200", lambda: site.call("/healthz")[0] == 200)
    check("the first-run link opens", site.call(first_run_path)[0] == 200)
    for path in ("css/base.css", "vendor/pdfjs/legacy/build/pdf.min.mjs", "admin/css/base.css"):
        check(f"{path} is served", site.call(f"/static/{path}")[0] == 200)


def check_the_job(site: Site, invoice: Path) -> None:
    status, answer = site.call(
        "/api/documents/",
        b'--part\r\nContent-Disposition: form-data; name="file"; filename="invoice.pdf"\r\n\r\n'
        + invoice.read_bytes()
        + b"\r\n--part--\r\n",
        "multipart/form-data; boundary=part",
    )
    check("the upload is taken", status == 202)

    document = f"/api/documents/{json.loads(answer)[0]['id']}/"
    wait_until("it is read", lambda: site.json(document)["status"] not in ("queued", "reading"))
    check("its total is found", site.json(document)["fields"]["total"]["value"] == "480.00")

    request: dict[str, Any] = {"fields": {"number": "HP-20417-A"}}
    status, answer = site.call(f"{document}accept/", json.dumps(request).encode())
    if status == 409:
        request["confirm"] = [flag["code"] for flag in json.loads(answer)["flags"]]
        status, answer = site.call(f"{document}accept/", json.dumps(request).encode())
    check("it is accepted", status == 200)
    check("the UBL has the correction", b">HP-20417-A<" in site.call(f"{document}ubl/")[1])
    check("the CSV has the correction", "HP-20417-A" in cloudscan("export", "--format=csv"))


def write_invoice(path: Path) -> Path:
    canvas = Canvas(str(path))
    for row, (caption, value) in enumerate(PAGE):
        canvas.drawString(70, 760 - 24 * row, caption)
        canvas.drawRightString(400, 760 - 24 * row, value)
    canvas.save()
    return path


def create_token() -> str:
    cloudscan("createsuperuser", "--noinput", "--username=owner", "--email=owner@example.com")
    # It prints "Generated token KEY for user NAME".
    return cloudscan("drf_create_token", "owner").split()[2]


def cloudscan(*arguments: str) -> str:
    return subprocess.check_output([CLOUDSCAN, *arguments], text=True)


def wait_until(claim: str, holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.2)
    check(claim, holds())


def check(claim: str, holds: bool) -> None:
    if not holds:
        sys.exit(f"FAILED  {claim}")
    print(f"ok      {claim}", flush=True)


if __name__ == "__main__":
    main()
