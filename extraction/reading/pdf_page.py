"""Reading one page of a PDF: from its text layer, by OCR, or both."""

from functools import cached_property

import pypdfium2 as pdfium
from PIL import Image

from extraction.document import Page, PaymentCode
from extraction.reading import native
from extraction.reading.artwork import read_artwork
from extraction.reading.codes import find_codes
from extraction.reading.garble import is_garbled, is_gibberish
from extraction.reading.geometry import Edges, turn_edges, turn_size
from extraction.reading.glyphs import Run, read_runs
from extraction.reading.pdf import render
from extraction.reading.pictures import PAGE_PIXELS, read_picture
from extraction.reading.text_layer import text_sheet

PageReading = tuple[Page, list[PaymentCode]]

# Fewer characters than this are a stamp, a header or a page number rather than an invoice.
_LITTLE_TEXT = 200
# The shares of a page that a scan covers, and the fewest outlined words that make up its text.
_SCAN_SHARE = 0.5
_PASTED_SCAN_SHARE = 0.2
_OUTLINED_WORDS = 25
# The share of garbled characters from which they are more than icons or a bar code.
_GARBLED_SHARE = 0.05
_CODE_PIXELS_A_POINT = 3
_CODE_MARGIN = 6
_MOST_CODES = 6


class PdfPage:
    def __init__(self, number: int, page: pdfium.PdfPage) -> None:
        self.number = number
        self.page = page
        self.size = page.get_size()
        self.artwork = read_artwork(page)
        runs = read_runs(page)
        shown = [run for run in runs if not run.style.invisible]
        # Invisible text over a picture is a scanner's OCR, which is often poor. Over outlines it
        # is the true text, and beside visible text it is not part of the invoice.
        is_scanners = self.artwork.picture_share > _PASTED_SCAN_SHARE
        self.has_scanners_text = is_scanners and len(shown) < len(runs) / 2
        runs = shown if shown or is_scanners else runs
        self.runs: list[Run] = []
        self.garbled: list[Run] = []
        for run in runs:
            (self.garbled if is_garbled(run) else self.runs).append(run)
        self.characters = _characters(self.runs)

    @property
    def needs_ocr(self) -> bool:
        return self._is_picture or self._is_partly_garbled

    def read(self) -> PageReading:
        if self._is_picture:
            return read_picture(self.number, self._render())
        if self._is_partly_garbled:
            return self._read_mixed(self._hidden_text_places())
        return text_sheet(self.runs, self.size).page(self.number, "text"), self._drawn_codes()

    def read_again(self) -> PageReading | None:
        if self._is_picture:
            return read_picture(self.number, self._render(), closely=True)
        if not self._is_partly_garbled and (places := self._hidden_text_places()):
            return self._read_mixed(places)
        return None

    @cached_property
    def _is_picture(self) -> bool:
        """Whether the text layer is of no use."""
        artwork = self.artwork
        if self.has_scanners_text or _characters(self.garbled) > self.characters:
            return True
        if not self.runs:
            return bool(artwork.text_places()) or artwork.picture_share > 0
        # A later page with a heading and a picture is an advertisement more often than a scan.
        share = _PASTED_SCAN_SHARE if self.characters < _LITTLE_TEXT / 4 else _SCAN_SHARE
        is_scan = artwork.picture_share > (share if self.number == 1 else 0.9)
        if self.characters < _LITTLE_TEXT:
            outlined = artwork.outlined_words >= _OUTLINED_WORDS and self.number == 1
            if is_scan or outlined:
                return True
        return is_gibberish(self.runs)

    @property
    def _is_partly_garbled(self) -> bool:
        return _characters(self.garbled) > _GARBLED_SHARE * max(self.characters, 2 * _LITTLE_TEXT)

    def _hidden_text_places(self) -> list[Edges]:
        places = self.artwork.text_places()
        for run in self.garbled:
            if len(run.text) > 1 or self._is_partly_garbled:
                reach, turn = run.size, run.style.turn
                top, bottom = run.baseline - 1.2 * reach, run.baseline + 0.5 * reach
                edges = (run.left - reach, top, run.right + reach, bottom)
                places.append(turn_edges(edges, turn_size(self.size, turn), -turn))
        return places

    def _read_mixed(self, places: list[Edges]) -> PageReading:
        """The text layer's words, and those that OCR finds in the given places."""
        from extraction.reading.ocr.page import add_words

        codes = self._drawn_codes()
        sheet = text_sheet(self.runs, self.size)
        for drawn_by in {run.drawn_by for run in self.runs} - {r.drawn_by for r in self.garbled}:
            native.set_object_shown(drawn_by, False)
        picture = self._render()
        kept = Image.new("RGB", picture.size, "white")
        scale = picture.width / self.size[0]
        for place in places:
            left, top, right, bottom = (round(edge * scale) for edge in place)
            kept.paste(picture.crop((left, top, right, bottom)), (left, top))
        page = add_words(sheet, kept).page(self.number, "mixed")
        return page, codes or find_codes(self.number, picture)

    def _drawn_codes(self) -> list[PaymentCode]:
        width, height = self.size
        codes = []
        for left, top, right, bottom in self.artwork.code_places()[:_MOST_CODES]:
            left, top = max(left - _CODE_MARGIN, 0), max(top - _CODE_MARGIN, 0)
            right, bottom = min(right + _CODE_MARGIN, width), min(bottom + _CODE_MARGIN, height)
            pixels = round((right - left) * (bottom - top) * _CODE_PIXELS_A_POINT**2)
            picture = self._render(min(pixels, PAGE_PIXELS), (left, top, right, bottom))
            part = (left / width, top / height, right / width, bottom / height)
            codes += find_codes(self.number, picture, part)
        return codes

    def _render(self, pixels: int = PAGE_PIXELS, part: Edges | None = None) -> Image.Image:
        self.artwork.check_pixels()
        return render(self.page, pixels, part)


def _characters(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)
