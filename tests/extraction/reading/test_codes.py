import pytest
from reportlab.graphics.barcode.qr import QrCode

from extraction.fields import FIELDS
from extraction.reading import read, read_again
from extraction.reading.codes import payment_values
from tests.extraction.reading.files import (
    draw_picture,
    draw_rows,
    drawing,
    invoice_picture,
    qr_picture,
)

EPC = (
    "BCD\n002\n1\nSCT\nCOBADEFFXXX\nMüller GmbH\nDE89 3704 0044 0532 0130 00\nEUR1309.5\n"
    "\nRF18539007547034"
)
EPC_VALUES = {
    "bic": "COBADEFFXXX", "seller_name": "Müller GmbH", "iban": "DE89370400440532013000",
    "currency": "EUR", "amount_due": "1309.50", "payment_reference": "RF18539007547034",
}  # fmt: skip
SWISS = "\r\n".join([
    "SPC", "0200", "1", "CH4431999123000889012", "S", "Berg AG", "Seeweg", "12", "2501", "Biel",
    "CH", *[""] * 7, "1949.75", "CHF", "K", "Tal AG", "Marktgasse 28", "9400 Rorschach", "", "",
    "CH", "QRR", "210000000003139471430009017", "Thanks", "EPD",
    r"//S1/10/2026\/17/11/260512/30/106017086",
])  # fmt: skip
SWISS_VALUES = {
    "iban": "CH4431999123000889012", "amount_due": "1949.75", "currency": "CHF",
    "seller_name": "Berg AG", "seller_street": "Seeweg 12", "seller_postcode": "2501",
    "seller_city": "Biel", "seller_country": "CH", "seller_tax_id": "CHE106017086",
    "buyer_name": "Tal AG", "buyer_street": "Marktgasse 28", "buyer_postcode": "9400",
    "buyer_city": "Rorschach", "buyer_country": "CH", "number": "2026/17",
    "issue_date": "2026-05-12", "payment_reference": "210000000003139471430009017",
}  # fmt: skip
SPAYD = (
    "SPD*1.0*ACC:CZ5855000000001265098001+RZBCCZPP*AM:480.5*CC:CZK*DT:20260524*X-VS:0012"
    "*X-INV:SID%2A1.0%2AID:FV-12%2ADD:20260510"
)
SPAYD_VALUES = {
    "iban": "CZ5855000000001265098001", "bic": "RZBCCZPP", "amount_due": "480.50",
    "currency": "CZK", "due_date": "2026-05-24", "payment_reference": "0012", "number": "FV-12",
    "issue_date": "2026-05-10",
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (EPC, EPC_VALUES),
        (SWISS, SWISS_VALUES),
        (SPAYD, SPAYD_VALUES),
        ("SPD*1.0*AM:NaN*DT:18991230*CC:czk", {"currency": "CZK"}),
        ("SPD*1.0*AM:0.00*DT:20261350", {}),
        ("BCD", {}),
        ("SPC", {}),
        ("https://example.com/pay", {}),
    ],
)
def test_a_code_gives_canonical_values_by_field_name(text, values):
    assert payment_values(text) == values
    assert set(values) <= set(FIELDS)


def as_picture(canvas):
    draw_picture(canvas, qr_picture(EPC), (0, 0, 90, 90))


def as_squares(canvas):
    QrCode(EPC, width=90, height=90).drawOn(canvas, 0, 0)


def in_a_form(canvas):
    canvas.beginForm("code")
    as_picture(canvas)
    canvas.endForm()
    canvas.doForm("code")


@pytest.mark.parametrize("draw_code", [as_picture, as_squares, in_a_form])
def test_a_code_in_a_text_pdf_is_read_without_ocr(pdf, draw_code):
    with drawing(pdf) as canvas:
        draw_rows(canvas)
        canvas.translate(200, 10)
        draw_code(canvas)
    document = read(pdf)
    (code,) = document.codes
    assert (code.page, code.values) == (1, EPC_VALUES)
    assert code.box == pytest.approx((207 / 320, 127 / 220, 283 / 320, 203 / 220), abs=0.01)
    assert not document.ocr
    assert read_again(pdf, document) is None


def test_a_code_in_a_scan_is_read_once(tmp_path):
    picture = invoice_picture()
    picture.paste(qr_picture(SPAYD), (500, 300))
    path = tmp_path / "scan.jpg"
    picture.save(path)
    assert [code.values for code in read_again(path, read(path)).codes] == [SPAYD_VALUES]
