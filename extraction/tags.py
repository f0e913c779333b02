"""What a classifier can say of a word: the fields, and marks that help to work fields out."""

from extraction.fields import FIELDS, LISTS

# A choice is tagged on the words that give it away, such as a title or "paid by card".
CHOICE_TAGS = (
    "document_type.invoice", "document_type.credit_note",
    "payment_method.transfer", "payment_method.direct_debit", "payment_method.paid",
    "category.exempt", "category.reverse_charge", "category.intra_community", "category.export",
)  # fmt: skip

# The field whose parser reads each of the other tags.
TAGGED_FIELDS = {
    **{name: field for name, field in FIELDS.items() if field.kind != "choice"},
    **{
        f"{name}.{column}": field
        for name, columns in LISTS.items()
        for column, field in columns.items()
        if field.kind != "choice"
    },
    # The sum of the lines, which differs from the net total by the charges.
    "subtotal": FIELDS["net_total"],
    # A charge that is taken off, with or without a printed minus.
    "discount": LISTS["charges"]["amount"],
}

TAGS = (*TAGGED_FIELDS, *CHOICE_TAGS)
TAG_INDEX = {tag: index for index, tag in enumerate(TAGS)}
