"""Parsers from text, printed or typed, to a field's canonical values.

Each returns the readings of the whole text, the likeliest first: none where the text does not fit
the syntax, and several only where the conventions leave it open.
"""

from collections.abc import Callable

from extraction.fields import Field, Kind
from extraction.parsers.amounts import parse_amount, parse_percent, parse_quantity
from extraction.parsers.conventions import UNKNOWN, Conventions
from extraction.parsers.countries import parse_country
from extraction.parsers.currencies import parse_currency
from extraction.parsers.dates import parse_date
from extraction.parsers.identifiers import parse_bic, parse_iban, parse_identifier, parse_tax_id
from extraction.parsers.text import parse_choice, parse_text

_PARSERS: dict[Kind, Callable[[str, Conventions], tuple[str, ...]]] = {
    "amount": parse_amount,
    "quantity": parse_quantity,
    "percent": parse_percent,
    "date": parse_date,
    "currency": parse_currency,
    "country": parse_country,
    "identifier": parse_identifier,
    "tax_id": parse_tax_id,
    "iban": parse_iban,
    "bic": parse_bic,
    "text": parse_text,
}


def parse(field: Field, text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    if field.kind == "choice":
        return parse_choice(text, field.choices)
    return _PARSERS[field.kind](text, conventions)
