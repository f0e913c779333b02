"""Amounts, quantities and percentages, as plain decimals."""

import re
from functools import lru_cache

from extraction.parsers.conventions import UNKNOWN, Conventions
from extraction.parsers.currencies import currency_of_sign
from extraction.parsers.text import DASHES, LETTER_TO_DIGIT, PUNCTUATION, fold, has_digit, tidy

_LONGEST = 60
_MAX_WHOLE_DIGITS = 13

# A number with whatever stands before and after it. "12€50" is one number.
_SPLIT = re.compile(
    r"([^0-9]{0,16}?)"
    r"((?:(?<![^\W\d])(?<!\.)[.,])?[0-9]++(?:(?:[.,'’‘´`\s]|[.,] |€(?=[0-9]{2}\b))[0-9]++)*+)"
    r"([^0-9]{0,16})"
).fullmatch
_NUMBER = re.compile(
    r"""(?P<whole> 0{0,2} | [1-9][0-9]*
         | [1-9][0-9]{0,2} (?P<group>[.,' ]) [0-9]{3} (?:(?P=group)[0-9]{3})*
         | [1-9][0-9]? (?:,[0-9]{2})+ ,[0-9]{3} (?!,) )  # Indian grouping
        (?: (?!(?P=group)) [.,€] (?P<fraction>[0-9]{1,10}) )?""",
    re.VERBOSE,
).fullmatch
# One mark before three digits may part thousands or decimals.
_EITHER_MARK = re.compile(r"([1-9][0-9]{0,2})([.,])([0-9]{3})").fullmatch
_APOSTROPHES = str.maketrans("’‘´`", "''''")
_NOT_DIGITS = re.compile("[^0-9]")

# The dash that stands for "and no cents" is no minus sign.
_NO_CENTS = re.compile(rf"[.,:/] ?[{DASHES}=]{{1,2}}").match
_MINUS = re.compile(rf"[{DASHES}]|\b(?:CR|Cr|cr)\b")
_PLUS = re.compile(r"\+|\b(?:DR|Dr)\b")
_MAY_SURROUND = PUNCTUATION + "="

# An amount with cents in which OCR may have taken digits for letters.
_MISREAD = re.compile(
    r"(?<![^\W\d])[0-9OoIl|][0-9OoIl|SB.,]*[.,][0-9OoIl|SB]{2}(?![^\W\d])"
    r"|(?<![^\W\d])[1-9][0-9Oo]*[Oo](?![^\W\d])"
)
_MISREAD_MARK = re.compile(r"([1-9][0-9]{0,2}(?:[.,][0-9]{3})*|[0-9]+) ?[.,] ?([0-9]{2})").fullmatch

_UNITS = frozenset(
    fold(unit)
    for unit in re.split(
        r"\s+",
        "x × pc pcs pce pces piece pieces ea each no nos unit units item items st stk stck stück"
        " stuk stuks pz ud uds un und u szt ks db buc kom kpl pkt pk pack set sets box lot psch"
        " h hr hrs hour hours std stunden t tim timer uur ore hod godz óra min d day days tag tage"
        " j jours mo month months mon monat monate mois yr year years"
        " g kg lb lbs oz l ltr ml gal m cm mm km mi m2 m² m3 m³ qm lfm kwh mwh gb tb mb",
    )
)
_PERCENT_WORDS = frozenset({"", "%", "pct", "percent", "per cent", "prozent", "procent", "v.h"})


def parse_amount(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read a sum of money, with at least two decimal places."""
    if not (parts := _split(text, conventions)):
        return ()
    before, number, after = parts
    sign = _sign_of_amount(before, after, conventions) if before or after else ""
    if sign is None:
        return ()
    decimal_mark = conventions.decimal_mark
    if after and _NO_CENTS(after):
        # The dash takes the place of the decimals, so a mark in the number parts thousands.
        decimal_mark = after[0]
    return tuple(
        _signed(sign, f"{whole}.{fraction:0<2}")
        for whole, fraction in _read_number(number, decimal_mark, conventions.ocr)
    )


def parse_quantity(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read a count or measure, with or without its unit."""
    if not (parts := _split(text, conventions)):
        return ()
    before, number, after = parts
    sign, rest = _take_sign(before, after, brackets_negate=False)
    if any(word and fold(word) not in _UNITS for word in rest):
        return ()
    return _shortest(sign, number, conventions)


def parse_percent(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read a rate from 0 to 100, with or without the percent sign."""
    if not (parts := _split(text, conventions)):
        return ()
    before, number, after = parts
    if (
        before.strip(_MAY_SURROUND + "@+%")
        or fold(after.strip(_MAY_SURROUND)) not in _PERCENT_WORDS
    ):
        return ()
    # A rate has no thousands, so its only mark is the decimal one, whatever the document's is.
    rates = _shortest("", number.replace(",", "."), Conventions(decimal_mark="."))
    return tuple(rate for rate in rates if float(rate) <= 100)


def _split(text: str, conventions: Conventions) -> tuple[str, ...] | None:
    """What stands before the text's one number, the number, and what stands after it."""
    if len(text) > _LONGEST or not has_digit(text):
        return None
    if conventions.ocr:
        text = _MISREAD.sub(lambda match: match[0].translate(LETTER_TO_DIGIT), text)
    match = _SPLIT(text if text.isprintable() and "  " not in text else tidy(text))
    return match.groups() if match else None


@lru_cache(maxsize=4096)
def _read_number(number: str, decimal_mark: str | None, ocr: bool) -> tuple[tuple[str, str], ...]:
    """The readings of a number without a sign, each as its whole part and its fraction."""
    if match := _EITHER_MARK(number):
        head, mark, tail = match.groups()
        thousands, decimals = (head + tail, ""), (head, tail)
        if decimal_mark is None:
            return thousands, decimals
        return (decimals,) if mark == decimal_mark else (thousands,)
    if match := _NUMBER(number.translate(_APOSTROPHES)):
        whole, fraction = match["whole"], match["fraction"] or ""
    elif ocr and (match := _MISREAD_MARK(number)):
        whole, fraction = match.groups()
    else:
        return ()
    whole = _NOT_DIGITS.sub("", whole).lstrip("0") or "0"
    return ((whole, fraction),) if len(whole) <= _MAX_WHOLE_DIGITS else ()


@lru_cache(maxsize=4096)
def _sign_of_amount(before: str, after: str, conventions: Conventions) -> str | None:
    """The sign, or None where the surroundings are anything but a sign and a currency."""
    if no_cents := _NO_CENTS(after):
        after = after[no_cents.end() :]
    sign, rest = _take_sign(before, after, brackets_negate=True)
    return sign if all(not word or currency_of_sign(word, conventions) for word in rest) else None


@lru_cache(maxsize=4096)
def _take_sign(before: str, after: str, *, brackets_negate: bool) -> tuple[str, tuple[str, ...]]:
    """A number's sign, and the words that are left on either side without it."""
    in_brackets = before.count("(") > before.count(")") and after.count(")") > after.count("(")
    negative = _MINUS.search(before) or _MINUS.search(after) or (brackets_negate and in_brackets)
    rest = tuple(
        _PLUS.sub("", _MINUS.sub("", side, count=1)).strip(_MAY_SURROUND)
        for side in (before, after)
    )
    return "-" if negative else "", rest


def _shortest(sign: str, number: str, conventions: Conventions) -> tuple[str, ...]:
    """A number's readings without padding zeros."""
    if "€" in number:
        return ()
    return tuple(
        _signed(sign, f"{whole}.{fraction}".rstrip("0").rstrip("."))
        for whole, fraction in _read_number(number, conventions.decimal_mark, conventions.ocr)
    )


def _signed(sign: str, number: str) -> str:
    return sign + number if sign and float(number) else number
