"""What one accepted invoice teaches, as a plain record."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from extraction.features import Features
from extraction.fields import FIELDS
from extraction.invoice import Invoice
from extraction.memory.surroundings import Point, Spot, Surroundings
from extraction.parsers.conventions import Conventions
from extraction.parsers.dates import parse_date

# A value that stands in more places than this, such as a rate, has no place of its own.
_MOST_SPOTS = 5
# These are printed all over the page, or not as a value at all.
_PLACELESS = ("choice", "currency", "country")
_PARTY_FIELDS = ("seller_name", "seller_tax_id", "buyer_name", "buyer_tax_id")


@dataclass(frozen=True)
class Lesson:
    landmarks: dict[str, Point]
    # By field: where its value stood, and where the model found one that the clerk removed.
    spots: dict[str, list[Spot]]
    refused: dict[str, list[Spot]]
    # The names and tax ids, which are likely to be printed again.
    parties: dict[str, str]
    day_first: bool | None
    currency: str | None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        spots = {
            key: {name: [Spot(*spot) for spot in each] for name, each in data[key].items()}
            for key in ("spots", "refused")
        }
        return cls(**{**data, **spots})


def lesson_of(
    features: Features, accepted: Invoice, read: Invoice, covered: Collection[str] = FIELDS
) -> Lesson:
    """`read` is what the model made of it. Of the fields not `covered`, being empty says nothing."""
    page = Surroundings(features)
    removed = [name for name in read.fields if name in covered and name not in accepted.fields]
    return Lesson(
        landmarks=page.landmarks,
        spots=_spots(page, accepted, accepted.fields),
        refused=_spots(page, read, removed),
        parties={name: text for name in _PARTY_FIELDS if (text := accepted.text(name))},
        day_first=_day_order(
            (match.text, each.value)
            for name, each in accepted.fields.items()
            if FIELDS[name].kind == "date"
            for match in page.finder.find(FIELDS[name], each.value)
        ),
        currency=accepted.text("currency"),
    )


def proven_day_order(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, by those of the dates whose day is past the twelfth."""
    dates = ((text, parse_date(text)) for text in texts)
    return _day_order((text, days[0]) for text, days in dates if days and days[0][-2:] > "12")


def _day_order(dates: Iterable[tuple[str, str]]) -> bool | None:
    """Whether the day comes first, if these dates, as printed and as meant, agree on that."""
    orders = set()
    for text, meant in dates:
        readings = {
            order: parse_date(text, Conventions(day_first=order))[:1] for order in (True, False)
        }
        if readings[True] != readings[False]:
            orders |= {order for order in readings if readings[order] == (meant,)}
        elif order_shown := _order_shown(text, meant):
            orders.add(order_shown == "day")
    return orders.pop() if len(orders) == 1 else None


def _order_shown(text: str, meant: str) -> str | None:
    """What comes first in a date such as 31/01/2026, which can be read only one way."""
    numbers = "".join(each if each.isdecimal() else " " for each in text).split()
    _, month, day = map(int, meant.split("-"))
    if len(numbers) != 3 or day <= 12:
        return None
    return {(day, month): "day", (month, day): "month"}.get((int(numbers[0]), int(numbers[1])))


def _spots(page: Surroundings, invoice: Invoice, names: Iterable[str]) -> dict[str, list[Spot]]:
    found = {
        name: page.finder.find(FIELDS[name], invoice.fields[name].value)
        for name in names
        if FIELDS[name].kind not in _PLACELESS
    }
    return {
        name: [page.spot(match.indices) for match in matches]
        for name, matches in found.items()
        if 0 < len(matches) <= _MOST_SPOTS
    }
