"""Seeded, made-up invoices as words with boxes, each word tagged with what it is."""

from dataclasses import dataclass

from extraction.document import Box, Document, Page, Word, group_lines
from extraction.invoice import Invoice
from training.generator import noise, pages
from training.generator.dice import Dice
from training.generator.locales import Country, countries
from training.generator.sale import make_sale
from training.generator.sheet import Sheet
from training.generator.truth import true_invoice
from training.generator.typesetting import Mark, Placed
from training.generator.voice import Voice

SCANNED_SHARE = 0.22
LETTER_SHARE = 0.012


@dataclass(frozen=True)
class Generated:
    document: Document
    # Empty for a letter.
    invoice: Invoice
    marks: dict[Word, tuple[Mark, ...]]
    country: Country


def generate(
    seed: int,
    *,
    sender: int | None = None,
    country: Country | None = None,
    scanned_share: float = SCANNED_SHARE,
) -> Generated:
    """The same seed gives the same invoice. Invoices of one `sender` share parties and layout."""
    style, luck = Dice(f"sender {seed if sender is None else sender}"), Dice(f"invoice {seed}")
    drawn = style.weighted(countries())
    sale = make_sale(style.fork(), luck, country or drawn)
    voice = Voice(sale, style.fork(), luck)
    is_letter, is_receipt = style.chance(LETTER_SHARE), sale.trade == "food"
    sheet = Sheet(voice, style.fork(), till_roll=is_receipt and not is_letter)
    lay_out = pages.receipt_pages if is_receipt else pages.invoice_pages
    placed = (pages.letter_pages if is_letter else lay_out)(sheet, style)
    printed = {tag for page in placed for word in page for mark in word.marks for tag in mark.tags}

    ocr = luck.chance(scanned_share)
    if ocr:
        placed = [noise.scanned(page, luck, sheet.paper) for page in placed]
    marks: dict[Word, tuple[Mark, ...]] = {}
    document = Document(
        tuple(
            _page(number, page, sheet, ocr, marks) for number, page in enumerate(placed, 1) if page
        )
    )
    invoice = Invoice() if is_letter else true_invoice(voice, printed)
    return Generated(document, invoice, marks, sale.country)


def _page(
    number: int, placed: list[Placed], sheet: Sheet, ocr: bool, marks: dict[Word, tuple[Mark, ...]]
) -> Page:
    # The paper grows to hold whatever ran over its edge.
    width = max(sheet.paper[0], max(word.left + word.width for word in placed) + 5)
    height = max(sheet.paper[1], max(word.top + word.size for word in placed) + 5)
    words = []
    for text, left, top, length, size, bold, word_marks in placed:
        right, bottom = left + length, top + size
        box = Box(left / width, top / height, right / width, bottom / height)
        word = Word(text, left, top, right, bottom, box, bold, ocr=ocr)
        words.append(word)
        if word_marks:
            marks[word] = word_marks
    return Page(number, width, height, group_lines(words), "ocr" if ocr else "text")
