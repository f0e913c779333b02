"""Where the form puts each field of the registry."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from extraction.fields import FIELDS, LISTS, Field
from review.models import LEDGER_FIELDS

# These stand beside the totals, so that the totals read downwards like a sum.
BESIDE_TOTALS = ("currency", "tax_percent", "prepaid", "previous_balance", "rounding")


def layout() -> dict[str, Any]:
    return {
        "fields": [
            {**asdict(field), "group": "beside-totals"}
            if field.name in BESIDE_TOTALS
            else asdict(field)
            for field in FIELDS.values()
        ],
        "ledger": [
            {"name": name, "caption": caption, "kind": "identifier", "group": "ledger"}
            for name, caption in LEDGER_FIELDS.items()
        ],
        "lists": {name: _columns(columns.values()) for name, columns in LISTS.items()},
    }


def _columns(fields: Iterable[Field]) -> list[dict[str, Any]]:
    return [asdict(field) for field in fields]
