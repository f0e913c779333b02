"""What the engine makes of a document, and its form as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Self

from extraction.document import Box


@dataclass(frozen=True)
class Value:
    """One value in canonical form: an ISO date, a plain decimal, or text as printed."""

    value: str
    confidence: float = 1.0
    page: int | None = None
    box: Box | None = None
    # Not printed, but worked out from other values.
    derived: bool = False
    runners_up: tuple["Value", ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "value": self.value,
            "confidence": round(self.confidence, 3),
            "page": self.page,
            "box": [round(edge, 4) for edge in self.box] if self.box else None,
            "derived": self.derived,
            "runners_up": [other.to_json() for other in self.runners_up],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            value=data["value"],
            confidence=data["confidence"],
            page=data["page"],
            box=Box(*data["box"]) if data["box"] else None,
            derived=data["derived"],
            runners_up=tuple(cls.from_json(other) for other in data["runners_up"]),
        )


# Values by field or column name. An empty one is left out.
Values = Mapping[str, Value]


def decimal(values: Values, name: str) -> Decimal | None:
    return Decimal(values[name].value) if name in values else None


@dataclass(frozen=True)
class Flag:
    """Something that a person should look at."""

    code: str
    message: str
    # The pages that it points to.
    pages: tuple[int, ...] = ()
    # The field whose value it doubts.
    field: str | None = None

    def to_json(self) -> dict[str, Any]:
        details = {"pages": list(self.pages), "field": self.field}
        given = {name: each for name, each in details.items() if each}
        return {"code": self.code, "message": self.message, **given}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["code"], data["message"], tuple(data.get("pages", ())), data.get("field"))


@dataclass(frozen=True)
class Invoice:
    fields: Values = field(default_factory=dict)
    lines: tuple[Values, ...] = ()
    taxes: tuple[Values, ...] = ()
    charges: tuple[Values, ...] = ()
    # The type and all of CloudScan's eight fields are right, the empty ones included.
    confident: bool = False
    ocr: bool = False
    flags: tuple[Flag, ...] = ()
    # The values are those that XML states, rather than the model's.
    e_invoice: bool = False

    def text(self, name: str) -> str | None:
        return self.fields[name].value if name in self.fields else None

    def amount(self, name: str) -> Decimal | None:
        return decimal(self.fields, name)

    @property
    def is_credit_note(self) -> bool:
        return self.text("document_type") == "credit_note"

    def to_json(self) -> dict[str, Any]:
        return {
            "confident": self.confident,
            "ocr": self.ocr,
            "e_invoice": self.e_invoice,
            "fields": _values_to_json(self.fields),
            "lines": [_row_to_json(row) for row in self.lines],
            "taxes": [_row_to_json(row) for row in self.taxes],
            "charges": [_row_to_json(row) for row in self.charges],
            "flags": [flag.to_json() for flag in self.flags],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            fields=_values_from_json(data["fields"]),
            lines=tuple(_values_from_json(row["cells"]) for row in data["lines"]),
            taxes=tuple(_values_from_json(row["cells"]) for row in data["taxes"]),
            charges=tuple(_values_from_json(row["cells"]) for row in data["charges"]),
            confident=data["confident"],
            ocr=data["ocr"],
            flags=tuple(map(Flag.from_json, data["flags"])),
            e_invoice=data.get("e_invoice", False),
        )


def _values_to_json(values: Values) -> dict[str, Any]:
    return {name: value.to_json() for name, value in values.items()}


def _values_from_json(data: Mapping[str, Any]) -> Values:
    return {name: Value.from_json(value) for name, value in data.items()}


def _row_to_json(row: Values) -> dict[str, Any]:
    """A row shows its plain values; `cells` has each one's box and confidence."""
    return {**{name: cell.value for name, cell in row.items()}, "cells": _values_to_json(row)}
