import cv2
import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from extraction.reading import needs_ocr, read, read_again
from extraction.reading.pictures import as_pdf
from tests.extraction.reading.files import (
    LINES,
    PROSE,
    ROWS,
    SIZE,
    assert_boxes_cover_ink,
    draw_picture,
    draw_rows,
    draw_small_print,
    drawing,
    invoice_picture,
    lines,
    raw_pdf,
    shown,
)

EXIF_ORIENTATION = 274


@pytest.fixture(scope="module")
def picture():
    return invoice_picture()


def saved(picture, path, **options):
    picture.save(path, **options)
    return path


def test_a_scan_is_read_in_words_of_about_the_font_size(pdf, picture):
    with drawing(pdf) as canvas:
        draw_picture(canvas, picture)
    document = read(pdf)
    (page,) = document.pages
    assert needs_ocr(pdf)
    assert lines(document) == LINES
    assert page.source == "ocr"
    assert all(word.ocr for word in page.words)
    first = page.words[0]
    # "Invoice" is 3.2 times as wide as its font is high.
    assert (first.right - first.left) / (first.bottom - first.top) == pytest.approx(3.2, rel=0.2)
    assert_boxes_cover_ink(page, picture)
    assert lines(read_again(pdf, document)) == LINES


@pytest.mark.parametrize(("angle", "turn"), [(90, 90), (180, 180), (270, 270), (7, 0), (-95, 270)])
def test_a_turned_or_skewed_scan_is_read_upright(tmp_path, picture, angle, turn):
    turned = picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    document = read(saved(turned, tmp_path / "scan.png"))
    assert lines(document) == LINES
    assert document.pages[0].turn == turn
    assert_boxes_cover_ink(document.pages[0], turned)


def test_a_photo_in_perspective_and_uneven_light_keeps_its_rows(tmp_path, picture):
    perspective = (1.3, 0.1, -90, 0.02, 1.35, -70, 0.0003, 0.0001)
    photo = picture.transform(
        (900, 600), Image.Transform.PERSPECTIVE, perspective, Image.Resampling.BICUBIC,
        fillcolor=(90, 60, 40),
    )  # fmt: skip
    shaded = np.asarray(photo) * np.linspace(0.35, 1, photo.width)[:, None]
    path = saved(Image.fromarray(shaded.astype(np.uint8)), tmp_path / "photo.jpg")
    assert lines(read(path)) == LINES


def test_accents_are_read_without_a_language_setting(tmp_path):
    rows = [
        ("Částka k úhradě", "Należność płatności"),
        ("Fizetendő összeg", "Fälligkeit Straße"),
        ("Beløb på købet", "Échéance à régler"),
        ("Total de plată", "Descrição Año"),
        ("Dátum splatnosti", "Račun dospijeće"),
    ]
    path = saved(invoice_picture(rows), tmp_path / "scan.png")
    assert lines(read(path)) == [" ".join(row) for row in rows]


def transparent(picture):
    black = Image.new("RGBA", picture.size, "black")
    black.putalpha(picture.convert("L").point(lambda value: 255 - value))
    return black


def sixteen_bits(picture):
    return Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257)


@pytest.mark.parametrize(
    ("format", "convert"),
    [
        ("JPEG", lambda picture: picture.convert("CMYK")),
        ("PNG", transparent),
        ("PNG", sixteen_bits),
        ("WEBP", lambda picture: picture),
    ],
)
def test_pictures_are_read_by_content(tmp_path, picture, format, convert):
    path = saved(convert(picture), tmp_path / "SCAN.PDF", format=format)
    assert needs_ocr(path)
    assert lines(read(path)) == LINES


def test_a_photo_is_read_and_shown_as_its_exif_says(tmp_path, picture):
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = 6
    path = saved(picture.rotate(90, expand=True), tmp_path / "photo.jpg", exif=exif)
    document = read(path)
    assert lines(document) == LINES
    assert document.pages[0].turn == 0
    assert_boxes_cover_ink(document.pages[0], shown(as_pdf(path), scale=1))


def test_each_page_of_a_fax_is_read_and_shown(tmp_path, picture):
    first, *others = (
        page.convert("1", dither=Image.Dither.NONE)
        for page in (picture, Image.new("L", picture.size, "white"), invoice_picture(ROWS[-1:]))
    )
    path = saved(first, tmp_path / "fax.tif", compression="group4", append_images=others)
    document = read(path)
    assert [len(page.lines) for page in document.pages] == [4, 0, 1]
    assert lines(document) == [*LINES, LINES[-1]]
    assert len(pdfium.PdfDocument(as_pdf(path))) == 3


def test_a_huge_page_is_read(pdf, picture):
    with drawing(pdf, size=(14400, 9900)) as canvas:
        draw_picture(canvas, picture, (0, 0, 14400, 9900))
    assert lines(read(pdf)) == LINES


def test_a_scanners_text_layer_is_replaced(pdf, picture):
    with drawing(pdf) as canvas:
        draw_picture(canvas, picture)
        canvas.drawString(30, 180, "!nv٥ice nurnber 47l1", mode=3)
    assert lines(read(pdf)) == LINES


def test_the_second_reading_replaces_a_scanners_text_behind_the_scan(pdf):
    rows = [(PROSE[:33], f"{number}10,00") for number in range(1, 8)]
    with drawing(pdf) as canvas:
        draw_rows(canvas, [(caption, value.replace("0", "O")) for caption, value in rows])
        draw_picture(canvas, invoice_picture(rows))
    assert [line.split()[-1] for line in lines(read_again(pdf, read(pdf)))] == [
        value for _, value in rows
    ]


def test_a_tables_rules_part_words_and_are_not_read(tmp_path):
    path = saved(invoice_picture([("Work|12|200.00|", "2400.00")]), tmp_path / "scan.png")
    assert lines(read(path)) == ["Work 12 200.00 2400.00"]


@pytest.mark.parametrize("size", [(1, 1), (3, 50_000), (50_000, 3), (300, 300)])
def test_a_picture_of_noise_has_no_words(tmp_path, size):
    noise = np.random.default_rng(0).integers(0, 256, size, np.uint8)
    assert lines(read(saved(Image.fromarray(noise), tmp_path / "noise.png"))) == []


def test_a_scan_with_a_typed_stamp_is_read(pdf, picture):
    with drawing(pdf) as canvas:
        draw_picture(canvas, picture)
        canvas.drawString(30, 20, "Received")
    assert lines(read(pdf)) == [*LINES, "Received"]


@pytest.mark.parametrize("first_code", [0xE021, 0x22, 0x24], ids=["private", "plus 1", "plus 3"])
def test_a_garbled_text_layer_is_replaced(pdf, first_code):
    words = PROSE.split()
    texts = [" ".join(words[:7]), " ".join(words[7:])] * 2
    content = "BT /F 11 Tf 20 TL 20 200 Td " + "".join(f"({text})' " for text in texts) + "ET"
    wrong = f"1 beginbfrange <21> <7A> <{first_code:04X}> endbfrange"
    raw_pdf(pdf, content, "/Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R", streams=[wrong])
    assert needs_ocr(pdf)
    assert lines(read(pdf)) == texts


def test_words_in_one_garbled_font_join_the_sound_text(pdf):
    content = (
        f"BT /F 6 Tf 8 TL 20 210 Td {f'({PROSE}) Tj T* ' * 4} ET "
        "BT /G 12 Tf 20 100 Td (Total amount to pay 1309.00) Tj ET"
    )
    helvetica = "/Subtype/Type1/BaseFont/Helvetica"
    fonts = f"{helvetica}>>/G<</Type/Font{helvetica}/ToUnicode 5 0 R"
    raw_pdf(pdf, content, fonts, streams=["1 beginbfrange <21> <7A> <E021> endbfrange"])
    document = read(pdf)
    assert lines(document) == [PROSE] * 4 + ["Total amount to pay 1309.00"]
    assert document.pages[0].source == "mixed"


@pytest.mark.parametrize("rotation", [0, 90])
def test_the_second_reading_adds_the_words_of_a_picture(pdf, tmp_path, rotation):
    with drawing(tmp_path / "plain.pdf") as canvas:
        draw_picture(canvas, invoice_picture([("Acme GmbH", "DE136695976")]), (0, -150, *SIZE))
        draw_small_print(canvas)
        draw_rows(canvas)
    source = pdfium.PdfDocument(tmp_path / "plain.pdf")
    source[0].set_rotation(rotation)
    source.save(pdf)
    first = read(pdf)
    assert not first.ocr
    assert not needs_ocr(pdf)
    second = read_again(pdf, first)
    assert lines(second) == [*lines(first), "Acme GmbH DE136695976"]
    (page,) = second.pages
    assert page.source == "mixed"
    assert [word for word in page.words if not word.ocr] == first.pages[0].words
    assert_boxes_cover_ink(page, shown(pdf, scale=5))


def draw_outlines(canvas, caption, value):
    """A row traced as one filled path, 100 points below the first row's usual place."""
    ink = (np.asarray(invoice_picture([(caption, value)], scale=8).convert("L")) < 128).astype("u1")
    path = canvas.beginPath()
    for contour in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        start, *others = contour[:, 0] * (1 / 8, -1 / 8) + (0, SIZE[1] - 100)
        path.moveTo(*start)
        for point in others:
            path.lineTo(*point)
    canvas.drawPath(path, stroke=0, fill=1)


def test_text_drawn_as_outlines_is_read(pdf):
    with drawing(pdf) as canvas:
        draw_outlines(canvas, "Total amount to pay", "1309.00")
    assert lines(read(pdf)) == ["Total amount to pay 1309.00"]


def test_the_second_reading_adds_outlined_text(pdf):
    with drawing(pdf) as canvas:
        draw_rows(canvas)
        draw_outlines(canvas, "Acme GmbH", "DE136695976")
    assert lines(read_again(pdf, read(pdf))) == [*LINES, "Acme GmbH DE136695976"]
