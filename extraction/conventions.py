"""Find out from a document's own words how it writes amounts, dates and currencies."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from extraction.countries import country_votes
from extraction.document import Document, Line, Page
from extraction.parsers.conventions import Conventions
from extraction.parsers.currencies import CODES
from extraction.parsers.dates import MONTH_FIRST_COUNTRIES, parse_date

__all__ = ["Conventions", "infer_conventions"]

# The buyer's address says less about the issuer's country than the rest of the page does.
_BUYER_WEIGHT = 0.3
_BUYER_CAPTIONS = frozenset({"bill", "billed", "sold", "ship", "invoice", "invoiced", "deliver"})
_ADDRESS_LINES, _ADDRESS_WIDTH, _ADDRESS_OUTDENT = 7, 200.0, 10.0
# The lead in votes by which a country settles the order of day and month.
_CLEAR_LEAD = 2.0
# How many times more often one habit must be seen than the other, to be the document's.
_CLEAR_MAJORITY = 2

# Each pattern begins with a space or a mark, which makes the search quick.
_CENTS = re.compile(
    r"([.,])(?<=[0-9].)(?<![./-][0-9].)(?<![./-][0-9]{2}.)[0-9]{2}(?![.,/:-]?[0-9]|\.)"
)
_MILLIONS = re.compile(r" [1-9][0-9]{0,2}([.,])[0-9]{3}\1[0-9]{3} ?(?:Ft|HUF|kr|Kč|€)")
_NUMERIC_DATE = re.compile(
    r"[ :(-]([0-3]?[0-9])([./-])([0-3]?[0-9])\2((?:19|20)[0-9]{2}|[0-3][0-9])(?![0-9]|[./][0-9])"
)
_PLAIN_DATE = re.compile(
    r" ([0-9]{4}-[0-9]{2}-[0-9]{2}"
    r"|(?:[0-9]{1,2}[a-z.]{0,2}[ -][^\W\d]{3,10}|[^\W\d]{3,10}\.? [0-9]{1,2}[a-z]{0,2})"
    r"[.,]?[ -][0-9]{4})"
)
_DATE_LEGEND = re.compile(r"(?:(dd.mm|DD.MM)|mm.dd|MM.DD).(?:yy|YY)")
# "CAD drawings" are no Canadian dollars.
_CODE = re.compile(r"[A-Z](?<![A-Za-z].)[A-Z]{2}(?![A-Za-z]|[ /-](?i:cam|de[st]i|dra|mod|soft))")


def infer_conventions(document: Document) -> Conventions:
    text = _text(line for page in document.pages for line in page.lines)
    codes = Counter(code for code in _CODE.findall(text) if code in CODES)
    votes = _issuer_votes(document, codes)
    return Conventions(
        decimal_mark=_decimal_mark(text),
        day_first=_day_first(text, votes),
        country=max(votes, key=votes.__getitem__, default=None),
        ocr=document.ocr,
        currencies=tuple(code for code, _ in codes.most_common()),
    )


def _text(lines: Iterable[Line]) -> str:
    """The words, with a space before and after each."""
    return " " + " \n ".join([" ".join([word.text for word in line]) for line in lines]) + " "


def _decimal_mark(text: str) -> str | None:
    marks = Counter(_CENTS.findall(text))
    marks.update("," if group == "." else "." for group in _MILLIONS.findall(text))
    is_comma = _majority(marks[","], marks["."])
    return None if is_comma is None else "," if is_comma else "."


def _majority(yes: int, no: int) -> bool | None:
    return yes > no if max(yes, no) > _CLEAR_MAJORITY * min(yes, no) else None


def _day_first(text: str, votes: Mapping[str, float]) -> bool | None:
    """The order of day and month, by the strongest evidence that there is."""
    dates = {(int(a), int(b), mark, year) for a, mark, b, year in _NUMERIC_DATE.findall(text)}
    day_first = sum(0 < b <= 12 < a <= 31 for a, b, _, _ in dates)
    month_first = sum(0 < a <= 12 < b <= 31 for a, b, _, _ in dates)
    if (order := _majority(day_first, month_first)) is not None:
        return order
    if dates:
        if legend := _DATE_LEGEND.search(text):
            return bool(legend[1])
        if (order := _order_of_repeated_dates(text, dates)) is not None:
            return order
        if all(mark == "." for _, _, mark, _ in dates):
            return True
    return _order_of_country(votes)


def _order_of_repeated_dates(text: str, dates: set[tuple[int, int, str, str]]) -> bool | None:
    """A date that is also spelt out somewhere shows which of its numbers is the day."""
    plain = {day[2:] for each in set(_PLAIN_DATE.findall(text)) for day in parse_date(each)}
    return _majority(
        sum(f"{year[-2:]}-{b:02}-{a:02}" in plain for a, b, _, year in dates if a != b),
        sum(f"{year[-2:]}-{a:02}-{b:02}" in plain for a, b, _, year in dates if a != b),
    )


def _order_of_country(votes: Mapping[str, float]) -> bool | None:
    # Canada writes dates both ways round.
    best: dict[bool | None, float] = {None: 0.0, True: 0.0, False: 0.0}
    for country, weight in votes.items():
        order = None if country == "CA" else country not in MONTH_FIRST_COUNTRIES
        best[order] = max(best[order], weight)
    winner, runner_up, _ = sorted(best, key=best.__getitem__, reverse=True)
    return winner if best[winner] - best[runner_up] >= _CLEAR_LEAD else None


def _issuer_votes(document: Document, currencies: Iterable[str]) -> dict[str, float]:
    """Votes from the first and the last page, which is where an issuer says who it is."""
    if not document.pages:
        return {}
    first, *later = document.pages
    buyer, others = _part_off_buyer(first)
    votes = country_votes(_text([*others, *(later[-1].lines if later else ())]), currencies)
    if buyer:
        for country, weight in country_votes(_text(buyer)).items():
            votes[country] = votes.get(country, 0.0) + _BUYER_WEIGHT * weight
    return votes


def _part_off_buyer(page: Page) -> tuple[list[Line], list[Line]]:
    """The words under captions like "Bill to", and all the others.

    English is enough, because any other language tells the issuer's country by itself.
    """
    buyer: list[Line] = []
    others = list(page.lines)
    for row, line in enumerate(page.lines):
        for at in range(1, len(line)):
            if line[at].text in ("to", "to:", "To", "To:", "TO", "TO:") and (
                line[at - 1].text.lower() in _BUYER_CAPTIONS
            ):
                left = line[at - 1].left - _ADDRESS_OUTDENT
                for below, words in enumerate(others[row : row + _ADDRESS_LINES], row):
                    buyer.append(tuple(w for w in words if 0 <= w.left - left < _ADDRESS_WIDTH))
                    others[below] = tuple(w for w in words if w not in buyer[-1])
    return buyer, others
