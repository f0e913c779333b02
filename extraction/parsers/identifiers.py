"""Numbers that name something. They are kept as printed, and compared by `compact`."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations

from stdnum import iban, iso11649, numdb
from stdnum.exceptions import InvalidChecksum, ValidationError
from stdnum.util import get_cc_module

from extraction.fields import Kind
from extraction.parsers.conventions import UNKNOWN, Conventions
from extraction.parsers.locale_data import COUNTRY_NAMES
from extraction.parsers.text import LETTER_TO_DIGIT, PUNCTUATION, has_digit, plain_dashes, tidy

# The countries that write their code before a VAT number, by that code.
VAT_PREFIXES = {
    code: code
    for code in re.findall(
        r"\w\w",
        "AT BE BG CH CY CZ DE DK EE ES FI FR GB GR HR HU IE IS IT LT LU LV MT NL NO PL PT RO RS SE"
        " SI SK",
    )
} | {"EL": "GR", "XI": "GB"}

_LONGEST = 60
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_LEADING_MARKS = "., #:№" + "*|\"'“„‘«"
_TRAILING_MARKS = " .,;:" + "*|\"'”“’»"

_PREFIX = "|".join([*VAT_PREFIXES, "EU"])
_TAX_ID = re.compile(
    rf"""(?: (?: (?:{_PREFIX}|{_PREFIX.lower()}) [ -]? | (?i:che|atu) [ .-]* )?
             (?i: [a-z][ .-]? | (?<=fr\ )[a-z]{{2}}\ | (?<=fr)[a-z]{{2}}\ ? )?
             [0-9]++ (?i: (?:[ ./-]|\ [/-]\ )? (?:[0-9]++|(?:rt|tq|[a-z])(?![a-z])) )*+
             (?i: [a-z]{{2}} | \ ?(?:mwst|tva|iva|mva|vat) )?
           | (?i: [0-9]{{2}}\ ?[a-z]{{5}}\ ?[0-9]{{4}}[a-z]\ ?[0-9a-z]{{3}}  # Indian GSTIN
                | [a-z]{{5}}[0-9]{{4}}[a-z]  # Indian PAN
                | [a-z&ñ]{{3,4}}[ -]?[0-9]{{6}}[ -]?[0-9a-z]{{3}}  # Mexican RFC
                | [a-z]{{6}}\ ?[0-9]{{2}}[a-z][0-9]{{2}}\ ?[a-z][0-9]{{3}}[a-z]  # Italian person
                | [0-9]{{8}}[0-9a-z]{{10}} )  # Chinese credit code
        )""",
    re.VERBOSE,
).fullmatch
_DATE_OR_AMOUNT = re.compile(
    r"[0-9]{1,2}([./-])[0-9]{1,2}\1[0-9]{4}|(?:19|20)[0-9]{2}([./-])[01][0-9]\2[0-3][0-9]"
    r"|[0-9 ]+\.[0-9]{2}"
).fullmatch
_MAY_BE_IBAN = re.compile(r"\W*[A-Za-z01][A-Za-z01]\s?[0-9OoIlSB]{2}").match
_IBAN_CHARACTERS = re.compile(r"[A-Za-z0-9 .-]+").fullmatch
_BIC = re.compile(r"[A-Z]{4} ?([A-Z]{2}) ?[A-Z0-9]{2}(?: ?[A-Z0-9]{3})?").fullmatch
_DIGIT_TO_LETTER = str.maketrans("015826", "OISBZG")
_MOST_MISREAD_LETTERS = 4


def compact(text: str) -> str:
    """Capital letters and digits only, so that two spellings of one identifier compare equal."""
    return _NOT_ALPHANUMERIC.sub("", text).upper()


def parse_identifier(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read an invoice number or the like, less the punctuation around it."""
    text = tidy(text).lstrip(_LEADING_MARKS).rstrip(_TRAILING_MARKS)
    for opening, closing in ("()", "[]"):
        inner = text.removeprefix(opening).removesuffix(closing)
        # Brackets within a number, as in 12(A), are part of it.
        if inner != text and opening not in inner and closing not in inner:
            text = inner.lstrip(_LEADING_MARKS).rstrip(_TRAILING_MARKS)
    return (text,) if compact(text) else ()


def parse_tax_id(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read what has the shape of a VAT, GST or tax number."""
    if not 7 <= len(text) <= _LONGEST or not has_digit(text):
        return ()
    text = _bare(text)
    if conventions.ocr:
        text = _mend_tax_id(text, conventions.country)
    if not _TAX_ID(plain_dashes(text)) or _DATE_OR_AMOUNT(text):
        return ()
    characters = compact(text)
    digits = sum(map(str.isdigit, characters))
    return (text,) if 7 <= len(characters) <= 20 and digits >= 4 else ()


def parse_iban(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read what has the shape and length of its country's IBANs, whatever its checksum."""
    if not 15 <= len(text) <= _LONGEST or not _MAY_BE_IBAN(text):
        return ()
    text = _bare(text)
    characters = compact(text)
    country = characters[:2].translate(_DIGIT_TO_LETTER) if conventions.ocr else characters[:2]
    layout = iban_layout(country)
    if len(characters) != len(layout) or not _IBAN_CHARACTERS(text):
        return ()
    if conventions.ocr:
        text = next((each for each in _iban_mendings(text, layout) if checksum("iban", each)), text)
        characters = compact(text)
    has_shape = characters[2:4].isdigit() and sum(map(str.isdigit, characters)) >= len(layout) / 2
    return (text,) if has_shape and characters.startswith(country) else ()


def parse_bic(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read a bank's SWIFT code."""
    text = _bare(text)
    match = _BIC(text.upper())
    return (text,) if match and match[1] in COUNTRY_NAMES else ()


def checksum(kind: Kind, value: str, country: str | None = None) -> bool | None:
    """Whether the check digits are right, or None where the value has none.

    `country` is for tax ids that do not begin with their country's code.
    """
    number = compact(value)
    if kind == "iban":
        # National check digits within an IBAN change with bank mergers, and add little.
        return iban.is_valid(number, check_country=False) and len(number) == len(
            iban_layout(number[:2])
        )
    if kind == "tax_id":
        return _check_tax_id(number, country)
    if kind == "identifier" and re.fullmatch(r"RF[0-9]{2}[0-9A-Z]+", number):
        return iso11649.is_valid(number)
    return None


def _bare(text: str) -> str:
    return tidy(text).strip(PUNCTUATION + "#№")


def _check_tax_id(number: str, country: str | None) -> bool | None:
    stated = VAT_PREFIXES.get(number[:2]) if has_digit(number[2:5]) else None
    if stated:
        country, number = stated, number[2:]
    elif re.fullmatch(r"[0-9]{2}[A-Z]{5}[0-9]{4}[0-9A-Z]{4}", number):
        country = "IN"
    # stdnum wants the Swiss and Norwegian suffixes, which many invoices leave out.
    if country == "CH":
        number = "CH" + re.sub("[A-Z]+$", "", number) + "MWST"
    elif country == "NO":
        number = number.removesuffix("MVA") + "MVA"
    scheme = get_cc_module(country, "vat") if country in COUNTRY_NAMES else None
    if scheme is None:
        return None
    try:
        scheme.validate(number)
    except InvalidChecksum:
        return False
    except ValidationError:
        # Without a country code, it may be one of the country's other tax numbers.
        return False if stated else None
    return True


def _mend_tax_id(text: str, country: str | None) -> str:
    """Turn the fewest letters into digits that make the checksum right, if any do."""
    start = 2 if text[:2].upper() in VAT_PREFIXES else 0
    digits = text.translate(LETTER_TO_DIGIT)
    suspects = [at for at in range(start, len(text)) if digits[at] != text[at]]
    if not 0 < len(suspects) <= _MOST_MISREAD_LETTERS or sum(map(str.isdigit, text)) < 5:
        return text
    for count in range(len(suspects) + 1):
        for chosen in combinations(suspects, count):
            mended = "".join(digits[at] if at in chosen else text[at] for at in range(len(text)))
            if _TAX_ID(mended) and checksum("tax_id", mended, country):
                return mended
    return text


@cache
def iban_layout(country: str) -> str:
    """The characters of the country's IBANs: a for a letter, n for a digit, c for either."""
    bban = numdb.get("iban").info(country)[0][1].get("bban") if country else None
    if not bban:
        return ""
    return "aann" + "".join(kind * int(count) for count, kind in re.findall(r"(\d+)!(.)", bban))


def _iban_mendings(text: str, layout: str) -> Iterator[str]:
    """The text with letters and digits where the layout wants them."""
    for either in ({}, LETTER_TO_DIGIT):
        tables = {"a": _DIGIT_TO_LETTER, "n": LETTER_TO_DIGIT, "c": either}
        kinds = iter(layout)
        yield "".join(
            character.translate(tables[next(kinds)]) if character.isalnum() else character
            for character in text
        )
