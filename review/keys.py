"""Keys under which two spellings of a name, tax id, account or number are the same."""

import re

from extraction.invoice import Invoice
from extraction.parsers.companies import split_legal_form
from extraction.parsers.text import fold

# Keys are indexed, and PostgreSQL limits the size of an index entry.
MAX_LENGTH = 200
TAX_ID_AFFIXES = re.compile(r"^[a-z]{2,3}(?=\d{7})|(mwst|tva|iva|mva)$")
MIN_TAX_ID_LENGTH = 6
# A shorter run of digits could end an IBAN by chance.
MIN_DOMESTIC_DIGITS = 6


def plain_key(text: str | None) -> str:
    """Letters and digits alone."""
    return re.sub(r"[\W_]+", "", fold(text or ""))[:MAX_LENGTH]


def name_key(name: str | None) -> str:
    """`Acme A/S` and `ACME` are one."""
    words, legal_form = split_legal_form(name or "")
    return plain_key(words or legal_form)


def tax_key(tax_id: str | None) -> str:
    """A VAT number is the same with and without its country. `n/a` and `000` have no key."""
    key = TAX_ID_AFFIXES.sub("", plain_key(tax_id))
    return key if len(key) >= MIN_TAX_ID_LENGTH and re.search("[1-9]", key) else ""


def number_key(number: str | None) -> str:
    """`INV-0042` and `inv 42` are one."""
    return plain_key(re.sub(r"(?<!\d)0+(?=\d)", "", number or ""))


def is_part_of(domestic_key: str, iban_key: str) -> bool:
    """Whether a domestic account is the one that the IBAN is built from."""
    return len(domestic_key) >= MIN_DOMESTIC_DIGITS and iban_key.endswith(domestic_key)


def accounts_of(invoice: Invoice) -> dict[str, str]:
    """The keys of the distinct accounts that an invoice asks to be paid into, by field."""
    keys = {name: plain_key(invoice.text(name)) for name in ("iban", "bank_account")}
    if is_part_of(keys["bank_account"], keys["iban"]):
        del keys["bank_account"]
    return {name: key for name, key in keys.items() if key}
