import json
import struct
import subprocess
import zlib

import pypdfium2 as pdfium
from PIL import Image

from tests.support.server import CLOUDSCAN, PATIENCE_SECONDS

MEMORY_CAP_KB = 1_500_000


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

    codes = [json.loads(line)["error"]["code"] for line in done.stdout.splitlines()]
    assert codes == ["too_large", "too_many_pages", "too_many_pixels"], done.stderr
