"""The seller and the buyer, with their identifiers sorted into the kinds that UBL knows."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from extraction.invoice import Invoice
from extraction.parsers.identifiers import VAT_PREFIXES, checksum, compact
from extraction.parsers.text import has_digit

# Peppol's address schemes that consist of a country's VAT number.
_VAT_SCHEMES = {
    "AT": "9914", "BG": "9926", "CH": "9927", "CY": "9928", "CZ": "9929", "DE": "9930",
    "EE": "9931", "ES": "9920", "FI": "0213", "FR": "9957", "GB": "9932", "GR": "9933",
    "HR": "9934", "HU": "9910", "IE": "9935", "IT": "0211", "LT": "9937", "LU": "9938",
    "LV": "9939", "MT": "9943", "NL": "9944", "PL": "9945", "PT": "9946", "RO": "9947",
    "RS": "9948", "SI": "9949", "SK": "9950",
}  # fmt: skip
# Those that consist of the company number within the VAT number.
_COMPANY_NUMBER_SCHEMES = {
    "0208": r"BE([01][0-9]{9})",
    "0184": r"(DK[0-9]{8})",
    "0192": r"NO([0-9]{9})MVA",
    "0007": r"SE([0-9]{10})01",
}


class Identifier(NamedTuple):
    value: str
    scheme: str


@dataclass(frozen=True)
class Party:
    role: str
    name: str | None
    street: str | None
    postcode: str | None
    city: str | None
    country: str | None
    # A tax id is a VAT id where it begins with a country's code, and otherwise a tax number.
    vat_id: str | None
    tax_number: str | None
    register_id: str | None

    @classmethod
    def of(cls, invoice: Invoice, role: str) -> Self:
        tax_id = invoice.text(f"{role}_tax_id") or ""
        vat_country = (
            VAT_PREFIXES.get(tax_id[:2].upper()) if has_digit(compact(tax_id)[2:5]) else None
        )
        country = invoice.text(f"{role}_country") or vat_country
        return cls(
            role=role,
            name=invoice.text(f"{role}_name"),
            street=invoice.text(f"{role}_street"),
            postcode=invoice.text(f"{role}_postcode"),
            city=invoice.text(f"{role}_city"),
            country=country,
            vat_id=tax_id.upper() if vat_country else None,
            tax_number=None if vat_country else tax_id or None,
            register_id=invoice.text(f"{role}_register_id"),
        )

    @property
    def vat_country(self) -> str | None:
        return VAT_PREFIXES[self.vat_id[:2]] if self.vat_id else None

    @property
    def has_full_address(self) -> bool:
        return bool(self.street and self.postcode and self.city)

    @property
    def endpoint(self) -> Identifier | None:
        """How the Peppol network would name this party."""
        if not self.vat_id or not checksum("tax_id", self.vat_id):
            return None
        number = compact(self.vat_id)
        for scheme, pattern in _COMPANY_NUMBER_SCHEMES.items():
            if match := re.fullmatch(pattern, number):
                return Identifier(match[1], scheme)
        vat_scheme = _VAT_SCHEMES.get(self.vat_country or "")
        return Identifier(number, vat_scheme) if vat_scheme else None

    @property
    def peppol_register_id(self) -> Identifier | None:
        """A Danish CVR or Dutch KvK number, in the form that Peppol wants."""
        digits = compact(self.register_id or "").removeprefix(self.country or "")
        if not re.fullmatch("[0-9]{8}", digits):
            return None
        forms = {"DK": Identifier(f"DK{digits}", "0184"), "NL": Identifier(digits, "0106")}
        return forms.get(self.country or "")
