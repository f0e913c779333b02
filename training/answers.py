"""The right answers for a document, from which it is labelled and against which it is scored."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Self

from extraction.fields import FIELDS, LISTS
from extraction.invoice import Invoice, Values

# Any one of these is right. None among them says that no answer is right too.
Answers = tuple[str | None, ...]
ABSENT: Answers = (None,)
# By field or column. Nothing is known of one that is left out.
Row = Mapping[str, Answers]


@dataclass(frozen=True)
class AnswerKey:
    fields: Row
    # By the list's name. Nothing is known of a list that is left out.
    lists: Mapping[str, tuple[Row, ...]] = field(default_factory=dict)

    @property
    def is_credit_note(self) -> bool:
        return self.fields.get("document_type") == ("credit_note",)

    @classmethod
    def of(cls, invoice: Invoice, covered: Collection[str] = FIELDS) -> Self:
        """`covered` names the fields that would have a value if the document had one.

        An empty list says nothing, because people and ledgers often leave the lines out.
        """
        fields = _row(invoice.fields, covered)
        if fields.get("currency") == ABSENT:
            # Every invoice has a currency, so an empty one is unknown.
            del fields["currency"]
        for name, values in _needless(invoice).items():
            if name in fields and (fields[name] == ABSENT or _is_among(name, invoice, values)):
                fields[name] = (*values, None)
        lists = {}
        for name, columns in LISTS.items():
            usual = [column for column, each in columns.items() if not each.rare]
            if rows := getattr(invoice, name):
                lists[name] = tuple(_row(row, usual) for row in rows)
        return cls(fields, lists)


def _row(values: Values, covered: Collection[str]) -> dict[str, Answers]:
    return dict.fromkeys(covered, ABSENT) | {name: (each.value,) for name, each in values.items()}


def _needless(invoice: Invoice) -> dict[str, list[str]]:
    """Values that say no more than an empty field: some clerks enter them and some do not."""
    total, number = invoice.text("total"), invoice.text("number")
    rates = {row["tax_percent"].value for row in invoice.lines if "tax_percent" in row}
    rates |= {row["rate"].value for row in invoice.taxes if "rate" in row}
    is_untaxed = not invoice.amount("tax_total")
    needless = {
        "tax_total": ["0"],
        "tax_percent": ["0", *(sorted(rates) if len(rates) > 1 else ())],
        "net_total": [total if is_untaxed else None],
        "amount_due": ["0", total],
        "payment_reference": [number],
    }
    return {name: [each for each in values if each] for name, values in needless.items()}


def _is_among(name: str, invoice: Invoice, values: list[str]) -> bool:
    if FIELDS[name].kind == "identifier":
        return invoice.text(name) in values
    return invoice.amount(name) in {Decimal(each) for each in values}
