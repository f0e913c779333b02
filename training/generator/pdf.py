"""A generated invoice as a PDF, to look at or to try the product with."""

from functools import cache
from io import BytesIO
from pathlib import Path

from django.contrib.staticfiles import finders
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from extraction.document import Document

# The viewer's own fonts cover the letters of every language that the generator writes.
FONTS = {False: "LiberationSans-Regular", True: "LiberationSans-Bold"}
ASCENT = 0.8


@cache
def _register_fonts() -> None:
    for name in FONTS.values():
        path = Path(str(finders.find(f"vendor/pdfjs/standard_fonts/{name}.ttf")))
        registerFont(TTFont(name, path))


def to_pdf(document: Document) -> bytes:
    _register_fonts()
    file = BytesIO()
    canvas = Canvas(file, invariant=True)
    for page in document.pages:
        canvas.setPageSize((page.width, page.height))
        for word in page.words:
            font, size = FONTS[word.bold], word.bottom - word.top
            text = canvas.beginText(word.left, page.height - word.top - size * ASCENT)
            text.setFont(font, size)
            text.setHorizScale(100 * (word.right - word.left) / stringWidth(word.text, font, size))
            text.textOut(word.text + " ")
            canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()
