"""Dates, as ISO 8601."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache

from extraction.parsers.conventions import UNKNOWN, Conventions
from extraction.parsers.locale_data import MONTH_NAMES, WEEKDAY_NAMES
from extraction.parsers.text import LETTER_TO_DIGIT, PUNCTUATION, fold, plain_dashes, tidy

FIRST_YEAR, LAST_YEAR = 1970, 2059
MONTH_FIRST_COUNTRIES = frozenset({"US", "PH", "PR"})
# Where 16-05-02 is the second of May 2016.
_YEAR_FIRST_COUNTRIES = frozenset({"SE", "HU", "LT", "CN", "JP", "KR", "TW"})

_LONGEST = 70
_ROMAN_MONTHS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
# Short forms that invoices use and that are no standard name or beginning of one.
_OTHER_MONTHS = {"mrz": 3, "maerz": 3, "jui": 6, "jlt": 7, "spt": 9}

# Every date has a day and a year of two digits or more; this turns most other text away quickly.
_MAY_BE_DATE = re.compile(r"[0-9]{8}|[0-9][^0-9]++[0-9]{2}|[0-9]{2}[^0-9]++[0-9]").search

_GAP = r"[ .,/-]{0,3}"
_DAY = r"(?P<day>[0-9]{1,2})(?: ?(?:st|nd|rd|th|er|ste|de|e|o|º|°|ª|:[ae])\b|st|nd|rd|th)??"
_MONTH = r"(?P<month>[a-z]{1,14})"
_YEAR = r"['’]?(?P<year>[0-9]{4}|[0-9]{2})"
_TIME = (
    r"(?:t|[ ,/|-]+(?:(?:at|um|a|om|kl|klo|o|alle|a las|as)\.? )?)"
    r"[0-9]{1,2}(?:[:h][0-9]{2}|(?<=kl\. ..)\.[0-9]{2})(?::[0-9]{2}(?:\.[0-9]+)?)?"
    r"(?: ?(?:[ap]\.?m\.?|uhr|h|hrs|uur))?(?: ?(?:z|utc|gmt|[a-z]{1,3}t))?(?: ?[+-][0-9:]{2,5})?"
)
_BEFORE = r"(?:(?P<weekday>[a-z]++(?:-feira)?)[ .,]++(?:(?:den|der|the|le|d\.) ?)?)??"
_AFTER = rf"(?: ?(?:r|roku|g|god|godine|d))?(?:\.?{_TIME})?(?:[ .,]++(?P<late_weekday>[a-z]++))?"
_FORMS = tuple(
    re.compile(_BEFORE + form + _AFTER).fullmatch
    for form in (
        r"(?P<a>[0-9]{1,4})(?: ?(?P<mark>[./-]) ?| )(?P<b>[0-9]{1,2})"
        r"(?(mark)(?: ?(?P=mark) ?|[ -](?=[0-9]{4}))| )(?P<c>[0-9]{1,4})",
        rf"{_DAY}{_GAP}(?:(?:day of|of|de) |d['’])?{_MONTH}{_GAP}(?:del? )?{_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}[ .,/-]{{1,3}}{_YEAR}",
        rf"(?P<year>[0-9]{{4}}){_GAP}(?:(?:gada|m\.) )?{_MONTH}{_GAP}{_DAY}",
        rf"(?P<year>[0-9]{{4}})\. ?gada {_DAY}{_GAP}{_MONTH}",
        r"(?P<a>[0-9]{4}) ?[年년] ?(?P<b>[0-9]{1,2}) ?[月월] ?(?P<c>[0-9]{1,2}) ?[日일]",
        r"(?P<compact>[0-9]{8})",
    )
)
_MISREAD = re.compile(r"\b[0-9OoIlSB]{1,4}([.,/-])[0-9OoIlSB]{1,2}[.,/-][0-9OoIlSB]{2,4}\b")

# A year, month and day that may or may not exist.
Guess = tuple[str, int | str, str]


def parse_date(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read a whole date. Day and month are offered both ways round where nothing decides."""
    if not 6 <= len(text) <= _LONGEST or not _MAY_BE_DATE(text):
        return ()
    if conventions.ocr:
        text = _MISREAD.sub(_mend, text)
    text = plain_dashes(fold(tidy(text))).strip(PUNCTUATION)
    for form in _FORMS:
        if (match := form(text)) and (dates := _read(match.groupdict(), conventions)):
            return dates
    return ()


def _mend(match: re.Match[str]) -> str:
    return match[0].translate(LETTER_TO_DIGIT).replace(",", ".")


def _read(parts: dict[str, str], conventions: Conventions) -> tuple[str, ...]:
    if any(parts[name] and parts[name] not in _weekdays() for name in ("weekday", "late_weekday")):
        return ()
    if "month" in parts:
        month = _month(parts["month"], conventions.country)
        return _existing((parts["year"], month, parts["day"])) if month else ()
    if digits := parts.get("compact"):
        return _existing((digits[:4], digits[4:6], digits[6:])) or _read_numbers(
            digits[:2], digits[2:4], digits[4:], "", conventions
        )
    a, b, c, mark = parts["a"], parts["b"], parts["c"], parts.get("mark")
    if len(a) == 4:
        return _existing((a, b, c))
    if not mark and len(c) != 4:
        return ()  # Three small numbers side by side are table cells.
    return _read_numbers(a, b, c, mark or "", conventions)


def _read_numbers(a: str, b: str, c: str, mark: str, conventions: Conventions) -> tuple[str, ...]:
    """Read three numbers of which the first is no year of four digits."""
    day_first, month_first = (c, b, a), (c, a, b)
    # Sweden puts the year first only with hyphens, or with no mark at all.
    year_first = conventions.country in _YEAR_FIRST_COUNTRIES and (conventions.country, mark) != (
        "SE",
        ".",
    )
    if year_first and len(a) == len(b) == len(c) == 2:
        return _existing((a, b, c), day_first)
    order = conventions.day_first
    if order is None and mark == ".":
        order = True
    if order is None:
        if conventions.country in MONTH_FIRST_COUNTRIES:
            return _existing(month_first, day_first)
        return _existing(day_first, month_first)
    usual, other = (day_first, month_first) if order else (month_first, day_first)
    return _existing(usual) or _existing(other)


def _existing(*guesses: Guess) -> tuple[str, ...]:
    """Those of the guesses that are days of a plausible year, each once."""
    dates: dict[str, None] = {}
    for year_text, month, day in guesses:
        year = int(year_text)
        if len(year_text) == 2:
            year += 1900 if year >= FIRST_YEAR % 100 else 2000
        if FIRST_YEAR <= year <= LAST_YEAR:
            try:
                dates[date(year, int(month), int(day)).isoformat()] = None
            except ValueError:
                continue
    return tuple(dates)


def _month(name: str, country: str | None) -> int | None:
    # Croatian shares month names with Polish and Czech, but gives them to the month before.
    if country == "HR" and (month := _months_of("hr").get(name)):
        return month
    return _months().get(name)


@cache
def _months() -> dict[str, int]:
    months = {numeral: month for month, numeral in enumerate(_ROMAN_MONTHS, 1)} | _OTHER_MONTHS
    for language in reversed(MONTH_NAMES):
        months |= _months_of(language)
    return months


@cache
def _months_of(language: str) -> dict[str, int]:
    """Month numbers by name, and by every beginning of a name that only one month has."""
    names = dict(_month_names(language))
    beginnings: dict[str, set[int]] = {}
    for name, month in names.items():
        for length in range(3, min(len(name), 6)):
            beginnings.setdefault(name[:length], set()).add(month)
    return {start: min(months) for start, months in beginnings.items() if len(months) == 1} | names


def _month_names(language: str) -> Iterator[tuple[str, int]]:
    for month, names in enumerate(MONTH_NAMES[language], 1):
        for name in names:
            yield fold(name), month


@cache
def _weekdays() -> frozenset[str]:
    return frozenset(fold(name) for names in WEEKDAY_NAMES.values() for name in names)
