from review.models.content import LEDGER_FIELDS, Acceptance, Draft, Page, Reading
from review.models.document import Document, Status
from review.models.event import Event
from review.models.party import BankAccount, Company, Identifier, Party, PartyWord, Supplier
from review.models.policy import Policy

__all__ = [
    "LEDGER_FIELDS",
    "Acceptance",
    "BankAccount",
    "Company",
    "Document",
    "Draft",
    "Event",
    "Identifier",
    "Page",
    "Party",
    "PartyWord",
    "Policy",
    "Reading",
    "Status",
    "Supplier",
]
