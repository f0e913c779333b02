"""Credit notes have positive amounts, as in UBL; their type says that the money is owed to us."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from extraction.fields import FIELDS
from extraction.invoice import Invoice, Value, Values, decimal

AMOUNTS = tuple(name for name, field in FIELDS.items() if field.kind == "amount")


def as_credit_note_if_negative(invoice: Invoice) -> Invoice:
    """Turn a document with a negative total into a credit note with every sign reversed.

    A page titled "credit note" that prints negative amounts means the same as one that does not.
    """
    total = invoice.fields.get("total") or invoice.fields.get("net_total")
    if total is None or Decimal(total.value) >= 0:
        return invoice
    credit_note = reverse_signs(invoice)
    if invoice.is_credit_note:
        return credit_note
    document_type = Value("credit_note", total.confidence, derived=True)
    return replace(credit_note, fields={**credit_note.fields, "document_type": document_type})


def reverse_signs(invoice: Invoice) -> Invoice:
    return replace(
        invoice,
        fields=_negate(invoice.fields, AMOUNTS),
        lines=tuple(_reverse_line(line) for line in invoice.lines),
        taxes=tuple(_negate(row, ["base", "amount"]) for row in invoice.taxes),
        charges=tuple(_negate(row, ["amount"]) for row in invoice.charges),
    )


def _reverse_line(line: Values) -> Values:
    """Reverse the amount, and one of its factors so that they still multiply to it."""
    quantity, price = decimal(line, "quantity"), decimal(line, "unit_price")
    if (price or 0) < 0:
        return _negate(line, ["amount", "unit_price"])
    if (quantity or 0) < 0:
        return _negate(line, ["amount", "quantity"])
    if (decimal(line, "amount") or 0) < 0:
        # Only the amount carried the sign.
        return _negate(line, ["amount"])
    return _negate(line, ["amount", "unit_price" if quantity is None else "quantity"])


def _negate(values: Values, names: Iterable[str]) -> Values:
    return {**values, **{name: _negated(values[name]) for name in names if name in values}}


def _negated(value: Value) -> Value:
    number = Decimal(value.value)
    return replace(
        value,
        value=f"{number.copy_negate() if number else number.copy_abs():f}",
        runners_up=tuple(_negated(other) for other in value.runners_up),
    )
