"""Files at and past the limits, and the memory that they may take."""

import json
import struct
import subprocess
import zlib
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pypdfium2 as pdfium
import pytest
from PIL import Image

from extraction.reading.pictures import picture_pages
from review import actions
from review.models import Document
from review.storage import stored_names
from tests.review.seed import seed
from tests.support.api import Api
from tests.support.server import CLOUDSCAN, PATIENCE_SECONDS

MEMORY_CAP_KB = 1_500_000
WEB_PROCESS_KB = 150_000
EXIF_ORIENTATION = 0x0112


def test_files_past_the_limits_are_refused_under_a_memory_cap(tmp_path):
    large, long, wide = (tmp_path / name for name in ("large.pdf", "long.pdf", "wide.png"))
    with large.open("wb") as file:
        file.write(b"%PDF-1.4")
        file.truncate(2 * MEMORY_CAP_KB * 1024)
    pdf = pdfium.PdfDocument.new()
    for _ in range(501):
        pdf.new_page(100, 100)
    pdf.save(long)
    Image.new("RGB", (8, 8)).save(wide)
    small = wide.read_bytes()
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + small[24:29]
    wide.write_bytes(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])

    capped = ["sh", "-c", f'ulimit -d {MEMORY_CAP_KB} && exec "$@"', "sh", *CLOUDSCAN]
    done = subprocess.run(
        [*capped, "extract", "--jobs=1", large, long, wide],
        capture_output=True,
        timeout=PATIENCE_SECONDS,
    )

    errors = [json.loads(line)["error"] for line in done.stdout.splitlines()]
    assert [each["code"] for each in errors] == ["too_large", "too_many_pages", "too_many_pixels"]
    for error, limit in zip(errors, ("100 MB", "500 pages", "150 megapixels"), strict=True):
        assert limit in error["message"]


def test_an_upload_past_the_limit_is_refused_by_a_real_server(server, clerk):
    response = Api(server, clerk).send(b"%PDF".ljust(103 * 2**20))

    assert response.status_code == 413
    assert "100 MB" in response.json()["error"]["message"]


def test_a_stranger_cannot_have_a_huge_form_written_to_the_disk(client, db):
    response = client.post("/sign-in/", {"file": BytesIO(b"x")}, CONTENT_LENGTH=str(2**30))

    assert response.status_code == 400


@pytest.mark.parametrize("mode", ["1", "P", "I;16", "RGBA"])
def test_a_large_picture_shrinks_to_what_a_small_one_shows(tmp_path, monkeypatch, mode):
    monkeypatch.setattr("extraction.reading.pictures.PAGE_PIXELS", 40_000)
    picture = Image.new("L", (1000, 801), "white")
    picture.paste("black", (0, 400, 500, 801))
    if mode == "I;16":
        picture = picture.convert("I").point(lambda value: value * 257)
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = 3
    picture.convert(mode).save(path := tmp_path / "large.png", exif=exif)

    (shown,) = picture_pages(path)

    assert shown.size == pytest.approx((224, 179), abs=1)
    corners = [shown.getpixel((x, y))[0] for y in (3, 175) for x in (3, 220)]
    assert corners == [255, 0, 255, 255]


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="Only Linux tells the peak")
def test_a_web_process_stays_small_with_a_large_archive_and_picture(server, admin):
    with ZipFile(archive := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as members:
        members.writestr("large.bin", bytes(90 * 2**20))
    Image.new("RGB", (6000, 8000), "white").save(file := BytesIO(), "PNG", compress_level=1)
    document = seed(file=file.getvalue())
    Document.objects.update(media_type="image/png")
    api = Api(server, admin)

    api.upload(archive.getvalue())
    response = api.request("GET", f"documents/{document.pk}/pdf/")

    assert len(pdfium.PdfDocument(response.content)) == 1
    assert server.peak_memory()["web"] < WEB_PROCESS_KB
    actions.delete(document, user=admin)
    assert not [name for name in stored_names() if document.sha256 in name]
