import random
import struct
import zlib

import pypdfium2 as pdfium
import pytest
from PIL import Image

from extraction.errors import UnreadableError
from extraction.reading import limits, read
from tests.extraction.reading.files import LINES, invoice_pdf, invoice_picture, lines, raw_pdf


def refusal(path, **options):
    with pytest.raises(UnreadableError) as caught:
        read(path, **options)
    return f"{caught.value.code}: {caught.value}"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "empty: The file is empty"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "unsupported: This is a web page"),
        (b"PK\x03\x04 invoice.pdf %PDF-1.4", "unsupported: This is an office document"),
        (b"\0\0\0\x18ftypheic", "unsupported: HEIC"),
        (b"Total 12.00", "unsupported: This is not a PDF"),
        (b"%PDF-1.7\n", "damaged: This PDF is damaged or cut short"),
    ],
)
def test_a_file_that_is_no_invoice_is_refused_with_the_cause(pdf, content, expected):
    pdf.write_bytes(content)
    assert refusal(pdf).startswith(expected)


def test_a_password_is_asked_for_and_opens_the_file(pdf):
    invoice_pdf(pdf, encrypt="secret")
    assert refusal(pdf) == "needs_password: This PDF needs a password."
    assert refusal(pdf, password="guess") == "needs_password: The password is wrong."
    assert lines(read(pdf, password="secret")) == LINES


@pytest.mark.parametrize("format", ["PDF", "JPEG", "PNG", "TIFF", "WEBP"])
def test_a_file_cut_short_is_refused(pdf, format):
    invoice_picture().save(pdf, format)
    pdf.write_bytes(pdf.read_bytes()[: pdf.stat().st_size // 2])
    assert refusal(pdf).startswith("damaged")


def test_a_pdf_cut_short_is_refused_even_where_its_start_can_be_opened(pdf):
    whole = raw_pdf(pdf, "BT /F 12 Tf 20 100 Td (Total) Tj ET").read_bytes()
    trailer_first = whole.replace(b"1 0 obj", b"trailer<</Root 1 0 R>>\n%%EOF\n1 0 obj", 1)
    pdf.write_bytes(trailer_first[: trailer_first.index(b"(Total")])
    assert refusal(pdf).startswith("damaged")


def test_a_page_that_cannot_be_loaded_is_marked_unread(pdf):
    whole = raw_pdf(pdf, "BT /F 12 Tf 20 100 Td (Total) Tj ET").read_bytes()
    pdf.write_bytes(whole.replace(b"[3 0 R]/Count 1", b"[3 0 R 9 0 R]/Count 2"))
    assert [page.source for page in read(pdf).pages] == ["text", "unread"]


def test_a_pdf_with_changed_bytes_is_read_or_refused(pdf):
    whole = invoice_pdf(pdf, pageCompression=0).read_bytes()
    dice = random.Random(0)
    outcomes = set()
    for _ in range(150):
        content = bytearray(whole)
        for _ in range(6):
            content[dice.randrange(len(content))] = dice.choice(b"0123456789 -./[]()")
        pdf.write_bytes(content)
        try:
            outcomes.add(read(pdf).pages[0].source)
        except UnreadableError as error:
            outcomes.add(error.code)
    assert {"text", "damaged"} <= outcomes


def test_a_file_past_the_size_limit_is_refused(pdf):
    with invoice_pdf(pdf).open("r+b") as file:
        file.truncate(limits.MAX_BYTES + 1)
    assert refusal(pdf).startswith("too_large: The file is larger than the limit of 100 MB")


def test_500_pages_are_read_and_501_refused(pdf):
    source = pdfium.PdfDocument.new()
    for _ in range(500):
        source.new_page(100, 100)
    source.save(pdf)
    assert len(read(pdf).pages) == 500
    source.new_page(100, 100)
    source.save(pdf)
    assert refusal(pdf).startswith("too_many_pages: The file has more than the limit of 500")


def test_a_tiff_with_too_many_pages_is_refused(pdf):
    page = Image.new("1", (8, 8))
    page.save(pdf, "TIFF", append_images=[page] * 500)
    assert refusal(pdf).startswith("too_many_pages")


@pytest.mark.parametrize("side", [12_500, 60_000])
def test_a_picture_with_too_many_pixels_is_refused_from_its_header(pdf, side):
    Image.new("1", (8, 8)).save(pdf, "PNG")
    small = pdf.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    pdf.write_bytes(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])
    assert refusal(pdf).startswith("too_many_pixels: A picture is larger than the limit of 150")


def test_a_scan_in_a_pdf_with_too_many_pixels_is_refused_before_rendering(pdf):
    Image.new("L", (111, 111)).save(pdf, "PDF")
    pdf.write_bytes(
        pdf.read_bytes().replace(b"/Width 111\n/Height 111", b"/Width 20000/Height 20000")
    )
    assert refusal(pdf).startswith("too_many_pixels")
