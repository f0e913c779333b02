"""Payment QR codes: the European EPC code, the Swiss QR-bill and the Czech SPAYD."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from urllib.parse import unquote

import zxingcpp
from PIL import Image

from extraction.document import Box, PaymentCode
from extraction.reading.geometry import Edges

_AMOUNTS = ("amount_due", "total")
_DATES = ("issue_date", "due_date", "delivery_date")
_CODES = ("iban", "bic", "currency", "seller_country", "buyer_country")
_SPAYD_FIELDS = {
    "AM": "amount_due", "CC": "currency", "DT": "due_date", "RN": "seller_name",
    "RF": "payment_reference", "X-VS": "payment_reference",
}  # fmt: skip
# "QR Faktura" describes the invoice, on its own or inside a SPAYD code.
_SID_FIELDS = {
    "ID": "number", "DD": "issue_date", "DT": "due_date", "DUZP": "delivery_date", "AM": "total",
    "CC": "currency", "VS": "payment_reference", "ON": "order_id", "VII": "seller_tax_id",
    "INI": "seller_register_id", "VIR": "buyer_tax_id", "INR": "buyer_register_id",
}  # fmt: skip
_SWISS_LINES = 32
_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)


def find_codes(page: int, picture: Image.Image, part: Edges = (0, 0, 1, 1)) -> list[PaymentCode]:
    """`part` is the box of the page that the picture shows."""
    left, top, right, bottom = part
    codes = []
    for found in zxingcpp.read_barcodes(picture.convert("L"), _QR):
        if values := payment_values(found.text):
            at = found.position
            corners = (at.top_left, at.top_right, at.bottom_left, at.bottom_right)
            xs = [left + (right - left) * corner.x / picture.width for corner in corners]
            ys = [top + (bottom - top) * corner.y / picture.height for corner in corners]
            codes.append(PaymentCode(page, Box(min(xs), min(ys), max(xs), max(ys)), values))
    return codes


def payment_values(text: str) -> dict[str, str]:
    """What a code says, by field name. Empty for other codes, such as links."""
    lines = [line.strip() for line in text.splitlines()] + [""] * _SWISS_LINES
    if lines[0] == "BCD":
        values = _epc(lines)
    elif lines[0] == "SPC":
        values = _swiss(lines)
    elif text.startswith(("SPD*", "SID*")):
        values = _czech(text)
    else:
        return {}
    return {name: value for name, raw in values.items() if (value := _canonical(name, raw))}


def _epc(lines: list[str]) -> dict[str, str]:
    return {
        "bic": lines[4],
        "seller_name": lines[5],
        "iban": lines[6],
        "currency": lines[7][:3],
        "amount_due": lines[7][3:],
        "payment_reference": lines[9],
    }


def _swiss(lines: list[str]) -> dict[str, str]:
    # Swico's billing information is a list of /tag/value, in which "\/" is a plain slash.
    parts = re.split(r"(?<!\\)/", lines[31].removeprefix("//S1/"))
    tags = dict(zip(parts[::2], (part.replace("\\/", "/") for part in parts[1::2]), strict=False))
    return {
        "iban": lines[3],
        **_swiss_party("seller", lines[4:11]),
        "amount_due": lines[18],
        "currency": lines[19],
        **_swiss_party("buyer", lines[20:27]),
        "payment_reference": lines[28],
        "number": tags.get("10", ""),
        "issue_date": "20" + tags.get("11", ""),
        "seller_tax_id": "CHE" + tags["30"] if tags.get("30") else "",
    }


def _swiss_party(role: str, lines: list[str]) -> dict[str, str]:
    kind, name, street, house, postcode, city, country = lines
    if kind == "K":
        postcode, _, city = house.partition(" ")
        house = ""
    parts = {"name": name, "street": f"{street} {house}", "postcode": postcode, "city": city}
    return {f"{role}_{part}": value for part, value in (parts | {"country": country}).items()}


def _czech(text: str) -> dict[str, str]:
    pairs = {key: unquote(value) for key, value in re.findall(r"\*([A-Z0-9-]+):([^*]*)", text)}
    names = _SPAYD_FIELDS if text.startswith("SPD") else _SID_FIELDS
    iban, _, bic = pairs.get("ACC", "").partition("+")
    own = {name: pairs.get(key, "") for key, name in names.items() if key in pairs}
    invoice = _czech(pairs["X-INV"]) if pairs.get("X-INV", "").startswith("SID*") else {}
    return invoice | own | {"iban": iban, "bic": bic}


def _canonical(name: str, text: str) -> str:
    """Empty where the text is not a value of its kind."""
    text = " ".join(text.split())
    if name in _AMOUNTS:
        is_amount = re.fullmatch(r"\d{1,12}(\.\d{1,2})?", text) and Decimal(text)
        return f"{Decimal(text):.2f}" if is_amount else ""
    if name in _DATES:
        # Some programs write a day in 1899 for "no date".
        with suppress(ValueError):
            return date.fromisoformat(text).isoformat() if text.startswith("20") else ""
        return ""
    return re.sub(r"[^A-Z0-9]", "", text.upper()) if name in _CODES else text
