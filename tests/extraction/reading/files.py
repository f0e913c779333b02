"""Small files for the reader's tests, and ways to look at what was read."""

from contextlib import contextmanager
from io import BytesIO

import numpy as np
import pypdfium2 as pdfium
import zxingcpp
from django.contrib.staticfiles import finders
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

SIZE = (320, 220)
ROWS = [
    ("Invoice number", "4711-A"),
    ("Date of issue", "12.03.2026"),
    ("Garden work", "1 100,00"),
    ("Total to pay", "1 309,00"),
]
LINES = [" ".join(row) for row in ROWS]
PROSE = "Please transfer the amount to our account within thirty days and state the number"


@contextmanager
def drawing(path, size=SIZE, **options):
    canvas = Canvas(str(path), pagesize=size, **options)
    canvas.setFont("Helvetica", 12)
    yield canvas
    canvas.showPage()
    canvas.save()


def draw_rows(canvas, rows=ROWS):
    for index, (caption, value) in enumerate(rows):
        canvas.drawString(30, 180 - 22 * index, caption)
        canvas.drawRightString(290, 180 - 22 * index, value)


def draw_small_print(canvas):
    """Enough text for the page to count as a text page."""
    canvas.setFontSize(5)
    for index in range(6):
        canvas.drawString(30, 215 - 5 * index, PROSE)
    canvas.setFontSize(12)


def use_full_font(canvas, size=12):
    """A font with every language's letters."""
    path = finders.find("vendor/pdfjs/standard_fonts/LiberationSans-Regular.ttf")
    registerFont(TTFont("Full", path))
    canvas.setFont("Full", size)


def invoice_pdf(path, rows=ROWS, **options):
    with drawing(path, **options) as canvas:
        draw_rows(canvas, rows)
    return path


def shown(pdf, scale=2.5):
    return pdfium.PdfDocument(pdf)[0].render(scale).to_pil().convert("RGB")


def invoice_picture(rows=ROWS, scale=2.5):
    pdf = BytesIO()
    canvas = Canvas(pdf, pagesize=SIZE)
    use_full_font(canvas)
    draw_rows(canvas, rows)
    canvas.save()
    return shown(pdf.getvalue(), scale)


def draw_picture(canvas, picture, place=(0, 0, *SIZE)):
    canvas.drawImage(ImageReader(picture), *place)


def qr_picture(text):
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode)
    return Image.fromarray(np.array(code.to_image(scale=4)))


def raw_pdf(path, content, font="/Subtype/Type1/BaseFont/Helvetica", page="", root="", streams=()):
    """A page with the font /F. Further streams are objects 5 and on."""

    def stream(text):
        return f"<</Length {len(text)}>>stream\n{text}\nendstream"

    objects = [
        f"<</Type/Catalog/Pages 2 0 R{root}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {SIZE[0]} {SIZE[1]}]/Contents 4 0 R{page}"
        f"/Resources<</Font<</F<</Type/Font{font}>>>>>>>>",
        stream(content),
        *(text if text.startswith("<<") else stream(text) for text in streams),
    ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    path.write_bytes(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode("latin-1"))
    return path


def lines(document):
    return [" ".join(word.text for word in line) for page in document.pages for line in page.lines]


def assert_boxes_cover_ink(page, picture):
    """Nearly all that the viewer shows lies in the words' boxes, and no box is loose or empty."""
    ink = np.asarray(picture.convert("L")) < 110
    height, width = ink.shape
    covered = np.zeros_like(ink)
    for word in page.words:
        left, top, right, bottom = (np.array(word.box) * (width, height, width, height)).round()
        window = np.s_[int(top) : int(bottom) + 1, int(left) : int(right) + 1]
        assert ink[window].mean() > 0.04, word
        covered[window] = True
    assert (ink & covered).sum() > 0.95 * ink.sum()
