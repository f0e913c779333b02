"""The field registry, which drives labelling, the form, the API and the exports."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal[
    "amount", "quantity", "percent", "date", "currency", "country", "identifier",
    "tax_id", "iban", "bic", "text", "choice",
]  # fmt: skip
Group = Literal["document", "totals", "payment", "seller", "buyer", "lines", "taxes", "charges"]


@dataclass(frozen=True)
class Field:
    """`kind` names the parser, which `extraction.parsers.parse` applies."""

    name: str
    caption: str
    kind: Kind
    group: Group
    # Captions by value, for the kind "choice".
    choices: dict[str, str] = field(default_factory=dict, hash=False)
    # Rarely used, so the form keeps it out of the way while it is empty.
    rare: bool = False


def _by_name(*fields: Field) -> dict[str, Field]:
    return {each.name: each for each in fields}


def _party(role: Literal["seller", "buyer"]) -> list[Field]:
    return [
        Field(f"{role}_name", "Name", "text", role),
        Field(f"{role}_tax_id", "Tax id", "tax_id", role),
        Field(f"{role}_register_id", "Register id", "identifier", role, rare=True),
        Field(f"{role}_street", "Street", "text", role, rare=True),
        Field(f"{role}_postcode", "Postcode", "identifier", role, rare=True),
        Field(f"{role}_city", "City", "text", role, rare=True),
        Field(f"{role}_country", "Country", "country", role, rare=True),
    ]


DOCUMENT_TYPES = {"invoice": "Invoice", "credit_note": "Credit note"}
PAYMENT_METHODS = {"transfer": "Transfer", "direct_debit": "Direct debit", "paid": "Already paid"}
TAX_CATEGORIES = {
    "standard": "Taxed",
    "zero": "Zero rated",
    "exempt": "Exempt",
    "reverse_charge": "Reverse charge",
    "intra_community": "Intra-community supply",
    "export": "Export",
    "outside_scope": "Outside the scope of tax",
}

FIELDS = _by_name(
    Field("document_type", "Type", "choice", "document", DOCUMENT_TYPES),
    Field("number", "Invoice number", "identifier", "document"),
    Field("issue_date", "Issue date", "date", "document"),
    Field("due_date", "Due date", "date", "document"),
    Field("delivery_date", "Delivery date", "date", "document", rare=True),
    Field("order_id", "Order number", "identifier", "document"),
    Field("currency", "Currency", "currency", "document"),
    Field("customer_number", "Customer number", "identifier", "document", rare=True),
    Field("original_invoice", "Corrects invoice", "identifier", "document", rare=True),
    Field("net_total", "Total excl. tax", "amount", "totals"),
    Field("tax_total", "Tax", "amount", "totals"),
    Field("tax_percent", "Tax rate", "percent", "totals"),
    Field("total", "Total incl. tax", "amount", "totals"),
    Field("prepaid", "Prepaid", "amount", "totals", rare=True),
    Field("previous_balance", "Previous balance", "amount", "totals", rare=True),
    Field("rounding", "Rounding", "amount", "totals", rare=True),
    Field("amount_due", "Amount due", "amount", "totals", rare=True),
    Field("payment_method", "Payment method", "choice", "payment", PAYMENT_METHODS),
    Field("iban", "IBAN", "iban", "payment"),
    Field("bic", "BIC", "bic", "payment", rare=True),
    Field("bank_account", "Bank account", "identifier", "payment", rare=True),
    Field("payment_reference", "Payment reference", "identifier", "payment", rare=True),
    Field("payment_terms", "Payment terms", "text", "payment", rare=True),
    *_party("seller"),
    *_party("buyer"),
)

# The columns of each list.
LISTS = {
    "lines": _by_name(
        Field("code", "Code", "identifier", "lines", rare=True),
        Field("description", "Description", "text", "lines"),
        Field("quantity", "Quantity", "quantity", "lines"),
        Field("unit", "Unit", "text", "lines", rare=True),
        Field("unit_price", "Unit price", "amount", "lines"),
        Field("tax_percent", "Tax rate", "percent", "lines", rare=True),
        Field("amount", "Amount", "amount", "lines"),
    ),
    "taxes": _by_name(
        Field("category", "Category", "choice", "taxes", TAX_CATEGORIES),
        Field("rate", "Rate", "percent", "taxes"),
        Field("base", "Base", "amount", "taxes"),
        Field("amount", "Tax", "amount", "taxes"),
    ),
    # A charge is positive and a discount negative.
    "charges": _by_name(
        Field("description", "Description", "text", "charges"),
        Field("amount", "Amount", "amount", "charges"),
    ),
}

# The fields that the CloudScan paper reports on.
CLOUDSCAN_FIELDS = (
    "number", "issue_date", "currency", "order_id",
    "total", "net_total", "tax_total", "tax_percent",
)  # fmt: skip
