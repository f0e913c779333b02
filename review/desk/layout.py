"""Where the form puts each field of the registry."""

from dataclasses import asdict
from typing import Any

from extraction.fields import FIELDS, LISTS, Field
from review.models import LEDGER_FIELDS

# All else about money stands beside these, so that they read downwards like a sum.
SUM = ("net_total", "tax_total", "total")
# A value that the model is less sure of than this is put before the clerk.
DOUBT = 0.9
# A slip in these costs no money, so they are worth a stop only where one is likely.
MINOR = ("_street", "_postcode", "_city", "_country", "_terms", "description", "code", "unit")
MINOR_DOUBT = 0.6


def layout() -> dict[str, Any]:
    fields = sorted(FIELDS.values(), key=_rank)
    return {
        "fields": list(map(_described, fields)),
        "ledger": [
            {"name": name, "caption": caption, "kind": "identifier", "group": "ledger"}
            for name, caption in LEDGER_FIELDS.items()
        ],
        "lists": {name: list(map(_described, columns.values())) for name, columns in LISTS.items()},
    }


def _described(field: Field) -> dict[str, Any]:
    doubt = MINOR_DOUBT if field.name.endswith(MINOR) else DOUBT
    return {**asdict(field), "group": _group(field), "doubt": doubt}


def _group(field: Field) -> str:
    if field.name in SUM:
        return "sum"
    return "totals" if field.kind == "currency" else field.group


def _rank(field: Field) -> int:
    """The IBAN leads its group, and a party's ids follow its address."""
    if field.name.endswith(("_tax_id", "_register_id")):
        return 1
    return -1 if field.kind == "iban" else 0
