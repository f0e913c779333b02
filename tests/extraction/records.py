"""Short ways to write the engine's records."""

from extraction.fields import LISTS
from extraction.invoice import Invoice, Value


def values(**texts):
    """None leaves a value out, and a `Value` stands as it is."""
    return {
        name: Value(text) if isinstance(text, str) else text
        for name, text in texts.items()
        if text is not None
    }


def invoice_with(**content):
    """Keywords are field names with their text, or list names with rows as dictionaries."""
    lists = {name: tuple(values(**row) for row in content.pop(name, ())) for name in LISTS}
    return Invoice(values(**content), **lists)


def plain(row):
    return {name: each.value for name, each in row.items()}
