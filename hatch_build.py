"""Fetches pdf.js into static/vendor/ whenever a wheel or an editable install is built."""

import base64
import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "pdfjs-dist@6.5.438"
# As `npm view PACKAGE dist.integrity` prints it, less the prefix.
SHA512 = "vg8Pw1x+AFKy4AMDvhuWl5cOYV8d698UoEANoFFhc79hqXDnZQqnOXoxw3HG907WHOg1JYOvLhP756boddFxpA=="
# The sandbox and QuickJS are left out, so that a PDF's scripts have nothing to run in.
WANTED = (
    "LICENSE",
    "legacy/build/pdf.min.mjs",
    "legacy/build/pdf.worker.min.mjs",
    "legacy/build/pdf.renderer.min.mjs",
    "legacy/web/pdf_viewer.mjs",
    "legacy/web/pdf_viewer.css",
    "legacy/web/images/*",
    "cmaps/*",
    "iccs/*",
    "standard_fonts/*",
    "wasm/[!q]*",
    "wasm/qcms*",
)


class PdfJsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        target = Path(self.root, "static", "vendor", "pdfjs")
        stamp = target / "SOURCE.txt"
        source = "\n".join([PACKAGE, SHA512, *WANTED, ""])
        if not stamp.exists() or stamp.read_text() != source:
            with tempfile.TemporaryDirectory() as scratch:
                unpack(download(Path(scratch)), target)
            stamp.write_text(source)

        # An editable install serves these from the checkout.
        if version != "editable":
            for folder in ("templates", "static"):
                build_data["force_include"][folder] = f"cloudscan_web/{folder}"


def download(folder: Path) -> Path:
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit("npm is needed to fetch pdf.js. Install Node.js and npm, and try again.")
    subprocess.run([npm, "pack", "--loglevel=error", PACKAGE], cwd=folder, check=True)
    [archive] = folder.iterdir()
    digest = base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()
    if digest != SHA512:
        raise SystemExit(f"{PACKAGE} from the npm registry does not have the expected hash.")
    return archive


def unpack(archive: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    with tarfile.open(archive) as tar:
        for member in tar:
            member.name = member.name.removeprefix("package/")
            if any(fnmatch(member.name, pattern) for pattern in WANTED):
                tar.extract(member, target)
