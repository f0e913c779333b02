import pytest
from lxml import etree

from extraction.document import Box, Document, Page, PaymentCode, Word
from extraction.errors import UnreadableError
from extraction.reading.hocr import from_hocr, to_hocr

WORDS = (
    Word('<b>&"Łódź', 10.5, 20, 50.25, 30, Box(0.1, 0.2, 0.3, 0.4), bold=True),
    Word("12,00", 60, 20, 90, 30, Box(0.5, 0.25, 0.75, 0.5), confidence=0.87, ocr=True),
)
DOCUMENT = Document(
    (Page(2, 600, 800, (WORDS,), "mixed", turn=90), Page(3, 595, 842, (), "unread")),
    (PaymentCode(2, Box(0.5, 0.5, 0.75, 0.75), {"seller_name": 'A & "B"; C', "total": "1.00"}),),
)


def test_a_document_comes_back_as_it_was_written():
    assert from_hocr(to_hocr(DOCUMENT)) == DOCUMENT


def test_what_is_written_is_well_formed_with_boxes_on_the_viewers_page():
    root = etree.fromstring(to_hocr(DOCUMENT))
    boxes = [title.split(";")[0] for title in root.xpath("//@title")]
    assert boxes[:3] == ["bbox 0 0 8000 6000", "bbox 800 1200 6000 3000", "bbox 800 1200 2400 2400"]


def test_another_programs_hocr_is_read():
    (page,) = from_hocr("""<?xml version="1.0" encoding="UTF-8"?><html><body>
        <div class='ocr_page' title='image "a.png"; bbox 0 0 1190 1684; ppageno 0'>
        <span class='ocr_header'>
          <span class='ocrx_word' title='bbox 595 102 700 122; x_wconf 91'>12,00</span>
          <span class='ocrx_word' title='bbox 0 0 9 9; x_wconf 95'> </span></span>
        <span class='ocr_line'><span class='ocrx_word' title='bbox 100 100 200 120'>Beløb</span>
        </span></div></body></html>""").pages
    ((caption, amount),) = page.lines
    assert (page.number, page.width, page.height, page.source) == (1, 595, 842, "ocr")
    assert caption[:5] == ("Beløb", 50, 50, 100, 60)
    assert (amount.box.left, amount.confidence, amount.ocr) == (0.5, 0.91, True)


@pytest.mark.parametrize("text", ["", "<p>Hello</p>", "<div class='ocr_page' title='bbox 1'/>"])
def test_what_is_not_hocr_is_refused(text):
    with pytest.raises(UnreadableError, match="hOCR"):
        from_hocr(text)
