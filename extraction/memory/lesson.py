"""What one accepted invoice teaches, as a plain record."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from typing import Any, Self

from extraction.features import Features
from extraction.fields import FIELDS
from extraction.invoice import Invoice
from extraction.memory.surroundings import Point, Spot, Surroundings
from extraction.parsers.conventions import Conventions
from extraction.parsers.dates import parse_date
from extraction.parsers.text import fold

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
    # The fields that the model had wrong.
    corrected: list[str]
    # The names and tax ids, which are likely to be printed again.
    parties: dict[str, str] = field(default_factory=dict)
    # The fields that the invoice did not have.
    empty: list[str] = field(default_factory=list)
    day_first: bool | None = None
    currency: str | None = None

    def of_layout(self) -> "Lesson":
        """What holds for another sender with the same layout: the model's mistakes in it."""
        spots = {name: each for name, each in self.spots.items() if name in self.corrected}
        return Lesson(self.landmarks, spots, self.refused, self.corrected)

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
    """`read` is what the model made of it. An empty field that is not `covered` says nothing."""
    page = Surroundings(features)
    spots = _spots(page, accepted, accepted.fields)
    corrected = [
        name
        for name in FIELDS
        if (name in covered or name in accepted.fields) and read.text(name) != accepted.text(name)
    ]
    removed = [
        name
        for name in corrected
        if name in read.fields
        and (
            name not in accepted.fields
            or (name not in spots and _is_other_name(name, read, accepted))
        )
    ]
    return Lesson(
        landmarks=page.landmarks,
        spots=spots,
        refused=_spots(page, read, removed),
        corrected=corrected,
        empty=[name for name in covered if name not in accepted.fields],
        parties={name: text for name in _PARTY_FIELDS if (text := accepted.text(name))},
        day_first=_day_order(
            (match.text, each.value)
            for name, each in accepted.fields.items()
            if FIELDS[name].kind == "date"
            for match in page.finder.find(FIELDS[name], each.value)
        ),
        currency=accepted.text("currency"),
    )


def _is_other_name(name: str, read: Invoice, accepted: Invoice) -> bool:
    """The right name stands only in a logo, and the model took other words for it."""
    one, other = (fold(each.fields[name].value) for each in (read, accepted))
    return name.endswith("_name") and SequenceMatcher(None, one, other).ratio() < 0.5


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
