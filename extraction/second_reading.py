"""When a file is worth a second, costlier reading, and how the two readings are joined."""

from dataclasses import replace

from extraction.fields import CLOUDSCAN_FIELDS, FIELDS
from extraction.invoice import Invoice, Value
from extraction.parsers.identifiers import checksum, compact
from extraction.sums import check_sums

_ESSENTIAL = ("number", "issue_date", "total", "seller_name")
_TOTALS = tuple(name for name, field in FIELDS.items() if field.group == "totals")
# Below this an essential value counts as not found.
_DOUBTFUL = 0.25


def is_worth_reading_again(invoice: Invoice) -> bool:
    missing = {name for name in _ESSENTIAL if _confidence(invoice, name) < _DOUBTFUL}
    if not invoice.ocr:
        # Text cannot be misread, but a letterhead or a total may be in a picture.
        return bool(missing)
    # On a scan, a doubtful name or table is the model's doubt, which a closer look does not mend.
    totals_differ = any(
        not each.hint and set(each.fields) <= set(_TOTALS) for each in check_sums(invoice)
    )
    return (
        bool(missing - {"seller_name"})
        or totals_differ
        or _fails("iban", invoice.fields.get("iban"))
    )


def better_of(first: Invoice, second: Invoice) -> Invoice:
    """The figures of the reading that adds up best, and the likelier of each other value."""
    best, other = sorted((second, first), key=_quality_of_figures, reverse=True)
    fields = dict(best.fields)
    for name, value in other.fields.items():
        if name not in (*_TOTALS, "document_type") and _worth(name, value) > _worth(
            name, fields.get(name)
        ):
            fields[name] = value
    agreed = all(
        compact(best.fields[name].value if name in best.fields else "") == compact(value.value)
        for name, value in fields.items()
        if name in CLOUDSCAN_FIELDS
    )
    # Taking the surer of two readings would give a wrong invoice two chances to pass.
    confident = first.confident and second.confident and agreed
    return replace(best, fields=fields, confident=confident, ocr=True)


def _confidence(invoice: Invoice, name: str) -> float:
    return invoice.fields[name].confidence if name in invoice.fields else 0


def _mismatches(invoice: Invoice) -> int:
    return sum(not mismatch.hint for mismatch in check_sums(invoice))


def _quality_of_figures(invoice: Invoice) -> float:
    found = sum(_confidence(invoice, name) for name in ("total", "net_total", "tax_total"))
    return found + _confidence(invoice, "total") + invoice.confident - 0.4 * _mismatches(invoice)


def _fails(name: str, value: Value | None) -> bool:
    return value is not None and checksum(FIELDS[name].kind, value.value) is False


def _worth(name: str, value: Value | None) -> float:
    """An empty field outweighs a value that only one reading half believes in."""
    if value is None:
        return 0.0 if name in _ESSENTIAL else 0.5
    return value.confidence * (0.7 if _fails(name, value) else 1)
