"""Documents as hOCR, the HTML format for OCR results, and back.

`bbox` is a place as the viewer shows it, in tenths of a point, so other hOCR tools can lay words
over the page. What hOCR has no name for is kept in `x_` properties, which other files may lack.
"""

from html import escape
from typing import Literal

from lxml import etree

from extraction.document import Box, Document, Line, Page, PaymentCode, Word, group_lines
from extraction.errors import UnreadableError
from extraction.reading.geometry import A4, Size, turn_size

_UNITS_A_POINT = 10
_SOURCES: dict[str, Literal["text", "ocr", "mixed", "unread"]] = {
    "text": "text", "ocr": "ocr", "mixed": "mixed", "unread": "unread",
}  # fmt: skip
_HEAD = """<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml"><head><meta charset="utf-8"/><title></title>
<meta name="ocr-system" content="cloudscan-web"/>
<meta name="ocr-capabilities" content="ocr_page ocr_line ocrx_word ocrp_wconf"/>
</head><body>"""


def to_hocr(document: Document) -> str:
    parts = [_HEAD]
    for page in document.pages:
        width, height = turn_size((page.width, page.height), page.turn)
        size = (max(round(width * _UNITS_A_POINT), 1), max(round(height * _UNITS_A_POINT), 1))
        parts.append(
            f'<div class="ocr_page" title="bbox 0 0 {size[0]} {size[1]}; '
            f"ppageno {page.number - 1}; x_size {page.width:.2f} {page.height:.2f}; "
            f'x_turn {page.turn}; x_reading {page.source}">'
        )
        parts += [_write_line(line, size) for line in page.lines]
        parts += [_write_code(code, size) for code in document.codes if code.page == page.number]
        parts.append("</div>")
    return "\n".join([*parts, "</body></html>\n"])


def from_hocr(hocr: str) -> Document:
    """Reads what `to_hocr` wrote, and other programs' hOCR, such as Tesseract's."""
    root = etree.fromstring(hocr.encode() or b" ", etree.HTMLParser(encoding="utf-8"))
    pages: list[Page] = []
    codes: list[PaymentCode] = []
    try:
        for number, element in enumerate(_of_class(root, "ocr_page"), 1):
            page, own_codes = _read_page(number, element)
            pages.append(page)
            codes += own_codes
    except (KeyError, ValueError, ZeroDivisionError) as error:
        raise UnreadableError("damaged", "This hOCR has a missing or malformed box.") from error
    if not pages:
        raise UnreadableError("unsupported", "This is not hOCR: it has no ocr_page.")
    return Document(tuple(pages), tuple(codes))


def _write_box(box: Box, size: Size) -> str:
    (left, top, right, bottom), (width, height) = box, size
    return f"bbox {left * width:.0f} {top * height:.0f} {right * width:.0f} {bottom * height:.0f}"


def _write_line(line: Line, size: Size) -> str:
    words = " ".join(
        f'<span class="ocrx_word" title="{_write_box(word.box, size)}; '
        f"x_edges {word.left:.2f} {word.top:.2f} {word.right:.2f} {word.bottom:.2f}"
        + (f'; x_wconf {100 * word.confidence:.0f}">' if word.ocr else '">')
        + (f"<strong>{escape(word.text)}</strong>" if word.bold else escape(word.text))
        + "</span>"
        for word in line
    )
    box = _write_box(Box.around(word.box for word in line), size)
    return f'<span class="ocr_line" title="{box}">{words}</span>'


def _write_code(code: PaymentCode, size: Size) -> str:
    values = "".join(f' data-{name}="{escape(value)}"' for name, value in code.values.items())
    return f'<div class="ocrx_payment" title="{_write_box(code.box, size)}"{values}></div>'


def _read_page(number: int, element: etree._Element) -> tuple[Page, list[PaymentCode]]:
    properties = _properties(element)
    _, _, width, height = _numbers(properties["bbox"])
    size = (width, height)
    if "x_size" in properties:
        number = int(properties["ppageno"]) + 1
        width, height = _numbers(properties["x_size"])
        lines = tuple(
            tuple(_read_word(word, size, 1) for word in line)
            for line in _of_class(element, "ocr_line")
        )
    else:
        scale = (A4[0] if width < height else A4[1]) / width
        width, height = width * scale, height * scale
        words = (_read_word(word, size, scale) for word in _of_class(element, "ocrx_word"))
        lines = group_lines(word for word in words if word.text)
    codes = [
        PaymentCode(number, _read_box(_properties(code), size), _data(code))
        for code in _of_class(element, "ocrx_payment")
    ]
    source = _SOURCES[properties.get("x_reading", "ocr")]
    return Page(number, width, height, lines, source, int(properties.get("x_turn", 0))), codes


def _read_word(element: etree._Element, size: Size, scale: float) -> Word:
    properties = _properties(element)
    edges = _numbers(properties.get("x_edges", properties["bbox"]))
    left, top, right, bottom = (edge * scale for edge in edges)
    return Word(
        "".join(map(str, element.itertext())).strip(),
        *(left, top, right, bottom),
        _read_box(properties, size),
        bold=element.find("strong") is not None,
        confidence=float(properties.get("x_wconf", 100)) / 100,
        ocr="x_wconf" in properties or "x_edges" not in properties,
    )


def _read_box(properties: dict[str, str], size: Size) -> Box:
    left, top, right, bottom = _numbers(properties["bbox"])
    return Box(left / size[0], top / size[1], right / size[0], bottom / size[1])


def _of_class(parent: etree._Element | None, name: str) -> list[etree._Element]:
    descendants = () if parent is None else parent.iter("div", "span")
    return [element for element in descendants if name in element.get("class", "").split()]


def _properties(element: etree._Element) -> dict[str, str]:
    parts = (part.strip().partition(" ") for part in element.get("title", "").split(";"))
    return {name: value for name, _, value in parts}


def _data(element: etree._Element) -> dict[str, str]:
    pairs = ((str(name), str(value)) for name, value in element.items())
    return {name.removeprefix("data-"): value for name, value in pairs if name.startswith("data-")}


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.split()]
