from review.models.content import LEDGER_FIELDS, Acceptance, Draft, Page, Reading
from review.models.document import Document, Status
from review.models.event import Event
from review.models.ledger import Batch, Dialect, Layout, Posting, Rows
from review.models.party import (
    BankAccount,
    Company,
    Identifier,
    LayoutMark,
    Party,
    PartyWord,
    Supplier,
)
from review.models.policy import Policy
from review.models.source import Receipt, SourceFault, UnlockedCopy
from review.models.webhook import Delivery, Webhook

__all__ = [
    "LEDGER_FIELDS",
    "Acceptance",
    "BankAccount",
    "Batch",
    "Company",
    "Delivery",
    "Dialect",
    "Document",
    "Draft",
    "Event",
    "Identifier",
    "Layout",
    "LayoutMark",
    "Page",
    "Party",
    "PartyWord",
    "Policy",
    "Posting",
    "Reading",
    "Receipt",
    "Rows",
    "SourceFault",
    "Status",
    "Supplier",
    "UnlockedCopy",
    "Webhook",
]
