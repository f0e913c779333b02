"""Opening a PDF and rendering its pages with pdfium."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from extraction.errors import UnreadableError
from extraction.reading import limits
from extraction.reading.geometry import Edges, scale_to_fit

# pdfium is not thread-safe, even across documents.
PDFIUM_LOCK = threading.RLock()

_ANNOTATIONS_WITH_TEXT = {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP}


@contextmanager
def open_pdf(path: Path, password: str | None) -> Iterator[pdfium.PdfDocument]:
    with PDFIUM_LOCK:
        try:
            pdf = pdfium.PdfDocument(path, password=password)
        except pdfium.PdfiumError as error:
            raise _refusal(error.err_code, password) from error
        with closing(pdf):
            limits.check_pages(len(pdf))
            if _is_cut_short(pdf, path):
                raise damaged()
            # Draws the form fields that were filled in without being given an appearance.
            if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
            yield pdf


def _refusal(code: int | None, password: str | None) -> UnreadableError:
    if code == raw.FPDF_ERR_PASSWORD:
        message = "The password is wrong." if password else "This PDF needs a password."
        return UnreadableError("needs_password", message)
    if code == raw.FPDF_ERR_SECURITY:
        return UnreadableError(
            "unsupported", "This PDF is locked by a certificate or DRM. Ask for an unlocked copy."
        )
    return damaged()


def _is_cut_short(pdf: pdfium.PdfDocument, path: Path) -> bool:
    """pdfium mends what it can of half a file, and would show the missing content as blank."""
    if raw.FPDF_DocumentHasValidCrossReferenceTable(pdf):
        return False
    content = path.read_bytes()
    return content.rfind(b"%%EOF") < content.rfind(b"endobj")


def damaged() -> UnreadableError:
    return UnreadableError(
        "damaged", "This PDF is damaged or cut short. Download it again, or ask for a new copy."
    )


def load_page(pdf: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    """A page with its form fields and typed notes made part of its content, in memory only."""
    page = pdf[index]
    if _has_text_annotations(page):
        # Flattening takes a page that inherits its size for US Letter.
        page.set_mediabox(*page.get_bbox())
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        page = pdf[index]
    return page


def _has_text_annotations(page: pdfium.PdfPage) -> bool:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if subtype in _ANNOTATIONS_WITH_TEXT:
            return True
    return False


def viewer_matrix(page: pdfium.PdfPage) -> pdfium.PdfMatrix:
    """From the PDF's coordinates to points from the top left corner of the page as it is shown."""
    left, bottom, right, top = page.get_bbox()
    return {
        0: pdfium.PdfMatrix(1, 0, 0, -1, -left, top),
        90: pdfium.PdfMatrix(0, 1, 1, 0, -bottom, -left),
        180: pdfium.PdfMatrix(-1, 0, 0, 1, right, -bottom),
        270: pdfium.PdfMatrix(0, -1, -1, 0, top, right),
    }[page.get_rotation()]


def render(page: pdfium.PdfPage, pixels: int, part: Edges | None = None) -> Image.Image:
    """The page as the viewer shows it, or a part of it, in about so many pixels at any size."""
    width, height = page.get_size()
    left, top, right, bottom = part or (0, 0, width, height)
    scale = scale_to_fit((right - left, bottom - top), pixels)
    crop = (left, height - bottom, width - right, top)
    with closing(page.render(scale, crop=crop)) as bitmap:
        picture: Image.Image = bitmap.to_pil().convert("RGB")
    return picture
