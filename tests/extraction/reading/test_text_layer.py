import subprocess
import sys

import pypdfium2 as pdfium
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from extraction.reading import attachments, needs_ocr, read, read_again
from tests.extraction.reading.files import (
    LINES,
    SIZE,
    assert_boxes_cover_ink,
    draw_rows,
    drawing,
    invoice_pdf,
    lines,
    raw_pdf,
    shown,
    use_full_font,
)


def test_words_come_in_lines_with_their_size_and_place(pdf):
    document = read(invoice_pdf(pdf))
    (page,) = document.pages
    assert lines(document) == LINES
    assert (page.source, page.turn, page.width, page.height) == ("text", 0, *SIZE)
    assert page.words[0].left == pytest.approx(30)
    assert page.words[0].bottom - page.words[0].top == pytest.approx(12)
    assert_boxes_cover_ink(page, shown(pdf))


def test_a_plain_text_pdf_has_no_use_for_ocr(pdf):
    invoice_pdf(pdf)
    assert not needs_ocr(pdf)
    assert read_again(pdf, read(pdf)) is None


def test_reading_text_loads_no_ocr_library(pdf):
    script = (
        "import sys, pathlib, extraction.reading as r; r.read(pathlib.Path(sys.argv[1]));"
        "print({'cv2', 'onnxruntime'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, invoice_pdf(pdf)]
    assert subprocess.check_output(command, text=True) == "set()\n"


def test_every_page_is_read_and_announced(pdf):
    with drawing(pdf) as canvas:
        canvas.drawString(30, 100, "First")
        canvas.showPage()
        canvas.showPage()
        canvas.drawString(30, 100, "Total")
    heard = []
    document = read(pdf, on_page=heard.append)
    assert heard == [page.number for page in document.pages] == [1, 2, 3]
    assert lines(document) == ["First", "Total"]
    assert not document.ocr


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_rotated_and_cropped_page_is_read_upright(pdf, tmp_path, rotation):
    with drawing(tmp_path / "plain.pdf", size=(500, 400)) as canvas:
        canvas.drawString(5, 5, "Cropped")
        canvas.translate(100, 70)
        draw_rows(canvas)
    source = pdfium.PdfDocument(tmp_path / "plain.pdf")
    source[0].set_cropbox(100, 70, 420, 290)
    source[0].set_rotation(rotation)
    source.save(pdf)
    document = read(pdf)
    assert lines(document) == LINES
    assert document.pages[0].turn == -rotation % 360
    assert_boxes_cover_ink(document.pages[0], shown(pdf))


def test_text_along_the_margin_follows_the_rest(pdf):
    with drawing(pdf) as canvas:
        draw_rows(canvas)
        canvas.rotate(90)
        canvas.drawString(20, -15, "VAT id DE136695976")
    document = read(pdf)
    assert lines(document) == [*LINES, "VAT id DE136695976"]
    assert_boxes_cover_ink(document.pages[0], shown(pdf))


def test_watermarks_and_invisible_text_stay_out_of_the_lines(pdf):
    with drawing(pdf) as canvas:
        draw_rows(canvas)
        canvas.saveState()
        canvas.drawString(130, 114, "9 999,00", mode=3)
        canvas.restoreState()
        canvas.rotate(35)
        canvas.drawString(170, 30, "COPY")
    assert lines(read(pdf)) == LINES


@pytest.mark.parametrize("shift", [0, 0.3, 1])
def test_text_drawn_twice_is_read_once(pdf, shift):
    with drawing(pdf) as canvas:
        draw_rows(canvas)
        canvas.translate(shift, 0)
        draw_rows(canvas)
    assert lines(read(pdf)) == LINES


def test_glyphs_drawn_twice_are_read_once(pdf):
    with drawing(pdf) as canvas:
        left = 30
        for glyph in "Total 1100,00":
            canvas.drawString(left, 100, glyph)
            canvas.drawString(left + 0.3, 100, glyph)
            left += canvas.stringWidth(glyph)
    assert lines(read(pdf)) == ["Total 1100,00"]


@pytest.mark.parametrize(
    ("shown_text", "expected"),
    [
        ("2 Tc (TAX INVOICE) Tj", "TAX INVOICE"),
        ("5 Tc (TAX INVOICE 20260012) Tj", "TAX INVOICE 20260012"),
        ("(T A X   I N V O I C E) Tj", "TAX INVOICE"),
        ("(2 x 5 m) Tj", "2 x 5 m"),
        ("-0.6 Tc (Total 1100.00) Tj", "Total 1100.00"),
        ("[(2020-1) 74 (1-21)] TJ", "2020-11-21"),
        ("[(T) 120 (otal) -250 (due)] TJ", "Total due"),
        ("[(130000.00) 60 (130000.00)] TJ", "130000.00 130000.00"),
        ("[(2016-04-03) 170 (Reactor)] TJ", "2016-04-03 Reactor"),
        (r"[(\256nal f) -20 (\310) 440 (ur)] TJ", "final für"),
    ],
)
def test_glyphs_are_grouped_as_a_reader_would(pdf, shown_text, expected):
    assert lines(read(raw_pdf(pdf, f"BT /F 12 Tf 20 100 Td {shown_text} ET"))) == [expected]


def test_a_hyphen_and_a_space_that_the_font_does_not_name_are_known_by_shape(pdf):
    unnamed = "2 beginbfchar <2D> <E088> <20> <E001> endbfchar"
    font = "/Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R"
    raw_pdf(pdf, "BT /F 12 Tf 20 100 Td (Invoice AB12-0001) Tj ET", font, streams=[unnamed])
    assert lines(read(pdf)) == ["Invoice AB12-0001"]


def test_accents_and_bold_are_kept(pdf):
    with drawing(pdf) as canvas:
        use_full_font(canvas)
        canvas.drawString(30, 100, "Částka Łódź fizetendő")
        canvas.setFont("Helvetica-Bold", 12)
        canvas.drawString(200, 100, "12,00")
    words = [(word.text, word.bold) for word in read(pdf).pages[0].words]
    assert words == [("Částka", False), ("Łódź", False), ("fizetendő", False), ("12,00", True)]


def test_filled_form_fields_are_read(pdf):
    with drawing(pdf) as canvas:
        canvas.drawString(30, 106, "Total")
        canvas.acroForm.textfield(name="total", value="119.00", x=100, y=100, height=18)
    assert lines(read(pdf)) == ["Total 119.00"]


@pytest.mark.parametrize("size_is_inherited", [False, True])
def test_a_form_field_without_an_appearance_is_read(pdf, size_is_inherited):
    field = "<</Type/Annot/Subtype/Widget/FT/Tx/T(a)/V(119.00)/F 4/Rect[100 100 200 118]>>"
    form = (
        "/AcroForm<</Fields[5 0 R]/NeedAppearances true/DA(/H 12 Tf 0 g)"
        "/DR<</Font<</H<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>"
    )
    content = "BT /F 12 Tf 30 105 Td (Total) Tj ET"
    raw_pdf(pdf, content, page="/Annots[5 0 R]", root=form, streams=[field])
    if size_is_inherited:
        size = b"/MediaBox[0 0 320 220]"
        pdf.write_bytes(pdf.read_bytes().replace(size, b"").replace(b"/Kids", size + b"/Kids"))
    document = read(pdf)
    assert lines(document) == ["Total 119.00"]
    assert (document.pages[0].width, document.pages[0].height) == SIZE


def test_a_copy_protected_pdf_is_read_and_left_as_it_was(pdf):
    invoice_pdf(pdf, encrypt=StandardEncryption("", "owner", canCopy=0))
    before = pdf.read_bytes()
    assert lines(read(pdf)) == LINES
    assert pdf.read_bytes() == before


def test_a_pdf_is_known_by_its_content(pdf, tmp_path):
    path = tmp_path / "INVOICE.JPG"
    path.write_bytes(b"\xef\xbb\xbf\r\nstray" + invoice_pdf(pdf).read_bytes() + b"\0" * 5000)
    assert lines(read(path)) == LINES


def test_attachments_are_given_without_the_empty_ones(pdf, tmp_path):
    source = pdfium.PdfDocument(invoice_pdf(tmp_path / "plain.pdf"))
    source.new_attachment("empty.txt")
    source.new_attachment("Factur-X.XML").set_data(b"<Invoice/>")
    source.save(pdf)
    assert attachments(pdf) == [b"<Invoice/>"]
