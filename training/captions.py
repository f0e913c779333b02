"""Names for fields that make sense away from the form, where no heading stands above them."""

from extraction.fields import FIELDS, LISTS

_PARTIES = {"seller": "Sender", "buyer": "Recipient"}
_LISTS = {"lines": "Line items", "taxes": "Taxes", "charges": "Charges and discounts"}

# By the name of a field, of a list, or of a list's column, such as `lines.amount`.
CAPTIONS = {
    **{
        name: f"{_PARTIES[each.group]}: {each.caption.lower()}"
        if each.group in _PARTIES
        else each.caption
        for name, each in FIELDS.items()
    },
    **_LISTS,
    **{
        f"{name}.{column}": f"{_LISTS[name]}: {each.caption.lower()}"
        for name, columns in LISTS.items()
        for column, each in columns.items()
    },
}
