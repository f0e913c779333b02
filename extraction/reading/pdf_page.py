"""Reading one page of a PDF: from its text layer, by OCR, or both."""

from contextlib import closing
from functools import cached_property

import pypdfium2 as pdfium
from PIL import Image

from extraction.document import Page, PaymentCode
from extraction.reading import native
from extraction.reading.artwork import read_artwork
from extraction.reading.codes import find_codes
from extraction.reading.garble import is_garbled, is_gibberish
from extraction.reading.geometry import Edges, turn_edges, turn_size
from extraction.reading.glyphs import UNKNOWN, Run, read_runs
from extraction.reading.pdf import render
from extraction.reading.pictures import PAGE_PIXELS, read_picture
from extraction.reading.text_layer import text_sheet
from extraction.reading.without_ocr import check_ocr_is_allowed

PageReading = tuple[Page, list[PaymentCode]]

# Fewer characters than this are a stamp, a header or a page number rather than an invoice.
_LITTLE_TEXT = 200
# The shares of a page that a scan covers, and the fewest outlined words that make up its text.
_SCAN_SHARE = 0.25
_WHOLE_PAGE_SHARE = 0.9
_OUTLINED_WORDS = 25
# The share of garbled characters from which they are more than icons or a bar code.
_GARBLED_SHARE = 0.05
_CODE_PIXELS_A_POINT = 3
_CODE_MARGIN = 6
_MOST_CODES = 6


def read_page(number: int, pdf_page: pdfium.PdfPage) -> PageReading:
    page = _Page(number, pdf_page)
    if page.is_picture:
        return read_picture(number, page.render())
    if page.is_partly_garbled:
        return page.read_mixed(page.hidden_text_places())
    return text_sheet(page.runs, page.size).page(number, "text"), page.drawn_codes()


def read_page_again(number: int, pdf_page: pdfium.PdfPage) -> PageReading | None:
    page = _Page(number, pdf_page)
    if page.is_picture:
        return read_picture(number, page.render(), closely=True)
    if not page.is_partly_garbled and (places := page.hidden_text_places()):
        return page.read_mixed(places)
    return None


def page_needs_ocr(number: int, pdf_page: pdfium.PdfPage) -> bool:
    """Settles the usual case, a page of sound text, without placing its characters."""
    with closing(pdf_page.get_textpage()) as text_page:
        text = text_page.get_text_range()
    if (
        len(text) > 2 * _LITTLE_TEXT
        and len(UNKNOWN.findall(text)) < _GARBLED_SHARE * _LITTLE_TEXT
        and not is_gibberish(text)
        and read_artwork(pdf_page).picture_share <= _SCAN_SHARE
    ):
        return False
    page = _Page(number, pdf_page)
    return page.is_picture or page.is_partly_garbled


class _Page:
    def __init__(self, number: int, page: pdfium.PdfPage) -> None:
        self.number = number
        self.page = page
        self.size = page.get_size()
        self.artwork = read_artwork(page)
        runs = read_runs(page)
        shown = [run for run in runs if not run.style.invisible]
        # Invisible text over a picture is a scanner's OCR, which is often poor. Over outlines it
        # is the true text, and beside visible text it is not part of the invoice.
        is_scanners = self.artwork.picture_share > _SCAN_SHARE
        self.has_scanners_text = is_scanners and len(shown) < len(runs) / 2
        runs = shown if shown or is_scanners else runs
        self.runs: list[Run] = []
        self.garbled: list[Run] = []
        for run in runs:
            (self.garbled if is_garbled(run) else self.runs).append(run)
        self.characters = _characters(self.runs)

    @cached_property
    def is_picture(self) -> bool:
        """Whether the text layer is of no use."""
        if self.has_scanners_text or _characters(self.garbled) > self.characters:
            return True
        if not self.runs:
            return bool(self.artwork.text_places())
        if self.characters < _LITTLE_TEXT and self._is_mostly_artwork():
            return True
        return is_gibberish(" ".join(run.text for run in self.runs))

    def _is_mostly_artwork(self) -> bool:
        share = self.artwork.picture_share
        # A later page with a heading and a picture is an advertisement more often than a scan.
        if self.number > 1:
            return share > _WHOLE_PAGE_SHARE
        return share > _SCAN_SHARE or self.artwork.outlined_words >= _OUTLINED_WORDS

    @property
    def is_partly_garbled(self) -> bool:
        return _characters(self.garbled) > _GARBLED_SHARE * max(self.characters, 2 * _LITTLE_TEXT)

    def hidden_text_places(self) -> list[Edges]:
        places = self.artwork.text_places()
        for run in self.garbled:
            if len(run.text) > 1 or self.is_partly_garbled:
                reach, turn = run.size, run.style.turn
                top, bottom = run.baseline - 1.2 * reach, run.baseline + 0.5 * reach
                edges = (run.left - reach, top, run.right + reach, bottom)
                places.append(turn_edges(edges, turn_size(self.size, turn), -turn))
        return places

    def read_mixed(self, places: list[Edges]) -> PageReading:
        """The text layer's words, and those that OCR finds in the given places."""
        from extraction.reading.ocr.page import add_words

        codes = self.drawn_codes()
        sheet = text_sheet(self.runs, self.size)
        for drawn_by in {run.drawn_by for run in self.runs} - {r.drawn_by for r in self.garbled}:
            native.set_object_shown(drawn_by, False)
        picture = self.render()
        kept = Image.new("RGB", picture.size, "white")
        scale = picture.width / self.size[0]
        for place in places:
            left, top, right, bottom = (round(edge * scale) for edge in place)
            kept.paste(picture.crop((left, top, right, bottom)), (left, top))
        page = add_words(sheet, kept).page(self.number, "mixed")
        return page, codes or find_codes(self.number, picture)

    def drawn_codes(self) -> list[PaymentCode]:
        width, height = self.size
        codes = []
        for left, top, right, bottom in self.artwork.code_places()[:_MOST_CODES]:
            left, top = max(left - _CODE_MARGIN, 0), max(top - _CODE_MARGIN, 0)
            right, bottom = min(right + _CODE_MARGIN, width), min(bottom + _CODE_MARGIN, height)
            pixels = round((right - left) * (bottom - top) * _CODE_PIXELS_A_POINT**2)
            picture = self.render(min(pixels, PAGE_PIXELS), (left, top, right, bottom))
            part = (left / width, top / height, right / width, bottom / height)
            codes += find_codes(self.number, picture, part)
        return codes

    def render(self, pixels: int = PAGE_PIXELS, part: Edges | None = None) -> Image.Image:
        if part is None:
            # Only OCR looks at a whole page, and drawing one is slow already.
            check_ocr_is_allowed()
        self.artwork.check_pixels()
        return render(self.page, pixels, part)


def _characters(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)
