from io import BytesIO

import pypdfium2 as pdfium

DPI = 200


def scanned(pdf):
    """The first page as a PDF that holds only its picture."""
    picture = pdfium.PdfDocument(pdf)[0].render(DPI / 72).to_pil()
    picture.save(file := BytesIO(), "PDF", resolution=DPI)
    return file.getvalue()
