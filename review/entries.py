"""The form's content as raw text, before anything is parsed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from extraction.document import Box
from extraction.fields import FIELDS, LISTS, Field
from extraction.invoice import Invoice, Values
from extraction.parsers.text import tidy
from review.errors import InvalidError
from review.models import LEDGER_FIELDS
from review.text import printable

MAX_ROWS = 10_000
MAX_CHARACTERS = 5_000


@dataclass(frozen=True)
class Cell:
    text: str
    # The text is in canonical form, so it means itself whatever the document's conventions are.
    exact: bool = False
    # Where on the page the clerk took it from.
    page: int | None = None
    box: Box | None = None

    def to_json(self) -> str | dict[str, Any]:
        if self == Cell(self.text):
            return self.text
        box = list(self.box) if self.box else None
        return {"text": self.text, "exact": self.exact, "page": self.page, "box": box}

    @classmethod
    def from_json(cls, data: Any, path: str) -> Self:
        if not (isinstance(data, dict) and "text" in data):
            return cls(_text(data, path))
        text, exact = _text(data["text"], path), data.get("exact") is True
        page, box = data.get("page"), data.get("box")
        if page is None or box is None:
            return cls(text, exact)
        if not (isinstance(page, int) and 0 < page < 2**15 and _is_box(box)):
            raise InvalidError(f"{path} needs a page number and a box of four numbers.")
        return cls(text, exact, page, Box(*box))


Cells = Mapping[str, Cell]


@dataclass(frozen=True)
class Entry:
    """The whole form. What is left out is empty."""

    fields: Cells = field(default_factory=dict)
    lines: tuple[Cells, ...] = ()
    taxes: tuple[Cells, ...] = ()
    charges: tuple[Cells, ...] = ()
    ledger: Mapping[str, str] = field(default_factory=dict)

    def cells(self) -> Iterator[tuple[str, Field, Cell]]:
        """Each cell that has text, with its path, such as `total` or `lines.0.amount`."""
        groups = [("", FIELDS, self.fields)]
        for name, columns in LISTS.items():
            groups += [
                (f"{name}.{at}.", columns, row) for at, row in enumerate(getattr(self, name))
            ]
        for prefix, registry, cells in groups:
            for name, cell in cells.items():
                if tidy(cell.text):
                    yield prefix + name, registry[name], cell

    def to_json(self) -> dict[str, Any]:
        return {
            "fields": _cells_to_json(self.fields),
            **{name: [_cells_to_json(row) for row in getattr(self, name)] for name in LISTS},
            "ledger": dict(self.ledger),
        }

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Raises `InvalidError` for a wrong shape. The text itself may be anything."""
        data = _known(data, {"fields": None, "ledger": None, **LISTS}, "The form")
        ledger = _known(data.get("ledger", {}), LEDGER_FIELDS, "ledger")
        return cls(
            fields=_cells(data.get("fields", {}), FIELDS, "fields"),
            ledger={name: tidy(_text(code, f"ledger.{name}")) for name, code in ledger.items()},
            **{name: _rows(data.get(name, []), name) for name in LISTS},
        )

    @classmethod
    def of(cls, invoice: Invoice, ledger: Mapping[str, str]) -> Self:
        def cells(values: Values) -> Cells:
            return {
                name: Cell(each.value, True, each.page, each.box) for name, each in values.items()
            }

        lists = {name: tuple(cells(row) for row in getattr(invoice, name)) for name in LISTS}
        return cls(fields=cells(invoice.fields), ledger=ledger, **lists)


def _cells_to_json(cells: Cells) -> dict[str, Any]:
    return {name: cell.to_json() for name, cell in cells.items()}


def _rows(data: Any, name: str) -> tuple[Cells, ...]:
    if not isinstance(data, list) or len(data) > MAX_ROWS:
        raise InvalidError(f"{name} must be a list of at most {MAX_ROWS:,} rows.")
    return tuple(_cells(row, LISTS[name], f"{name}.{index}") for index, row in enumerate(data))


def _cells(data: Any, registry: Mapping[str, Field], path: str) -> Cells:
    items = _known(data, registry, path).items()
    return {name: Cell.from_json(cell, f"{path}.{name}") for name, cell in items}


def _known(data: Any, names: Mapping[str, object], path: str) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise InvalidError(f"{path} must be an object.")
    for name in data:
        if name not in names:
            raise InvalidError(f"{path} has no {name!r}. It has: {', '.join(names)}.")
    return data


def _text(data: Any, path: str) -> str:
    if data is None:
        return ""
    if not isinstance(data, str) or len(data) > MAX_CHARACTERS:
        raise InvalidError(f"{path} must be a string of at most {MAX_CHARACTERS:,} characters.")
    return printable(data)


def _is_box(data: Any) -> bool:
    return (
        isinstance(data, list)
        and len(data) == 4
        and all(isinstance(edge, int | float) and -1 <= edge <= 2 for edge in data)
    )
