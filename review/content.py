"""What a document says now: its accepted values, else its draft, else what was proposed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import extraction.document
from extraction.conventions import Conventions
from extraction.credit import as_credit_note_if_negative
from extraction.document import Box, PaymentCode
from extraction.fields import FIELDS, LISTS
from extraction.invoice import Invoice, Value, Values
from review.entries import Entry
from review.models import Acceptance, Document, Party, Status
from review.recognition import recognise
from review.typed import Typed, parse_entry


def proposal_of(document: Document) -> Invoice:
    return document.reading.proposal if hasattr(document, "reading") else Invoice()


def conventions_of(document: Document) -> Conventions:
    stored = document.reading.conventions if hasattr(document, "reading") else {}
    return Conventions(**{**stored, "currencies": tuple(stored.get("currencies", ()))})


def words_of(document: Document) -> extraction.document.Document:
    """The document as the text extractor gave it, to learn from without reading it again."""
    codes = document.reading.payment_codes
    return extraction.document.Document(
        tuple(page.read() for page in document.pages.all()),
        tuple(PaymentCode(code["page"], Box(*code["box"]), code["values"]) for code in codes),
    )


def current_entry(document: Document) -> Entry:
    if document.status == Status.ACCEPTED:
        return Entry.of(document.acceptance.invoice, document.acceptance.ledger)
    if hasattr(document, "draft"):
        return Entry.from_json(document.draft.entry)
    proposal = proposal_of(document)
    return Entry.of(proposal, last_ledger(recognise(proposal, "seller")))


def current_invoice(document: Document) -> Invoice:
    if document.status == Status.ACCEPTED:
        return document.acceptance.invoice
    if hasattr(document, "draft"):
        return settled(parsed(document, current_entry(document)).invoice)
    return proposal_of(document)


def parsed(document: Document, entry: Entry) -> Typed:
    return parse_entry(entry, proposal_of(document), conventions_of(document))


def settled(invoice: Invoice) -> Invoice:
    """A typed invoice as it is kept: with a type, no blank rows, and no negative total."""
    lists: dict[str, Any] = {name: tuple(filter(None, getattr(invoice, name))) for name in LISTS}
    fields = {"document_type": Value("invoice", derived=True), **invoice.fields}
    return as_credit_note_if_negative(replace(invoice, fields=fields, **lists))


def corrections(proposal: Invoice, accepted: Invoice) -> list[str]:
    """The names of the fields and lists that were changed."""

    def texts(rows: Iterable[Values]) -> list[dict[str, str]]:
        return [{name: cell.value for name, cell in row.items()} for row in rows]

    proposal = settled(proposal)
    return [
        *(name for name in FIELDS if proposal.text(name) != accepted.text(name)),
        *(
            name
            for name in LISTS
            if texts(getattr(proposal, name)) != texts(getattr(accepted, name))
        ),
    ]


def last_ledger(supplier: Party | None) -> dict[str, str]:
    """The ledger codes of the supplier's last accepted invoice, or else its imported ones."""
    if supplier is None:
        return {}
    accepted = Acceptance.objects.filter(document__supplier=supplier)
    last = accepted.order_by("-document__accepted_at").values_list("ledger", flat=True).first()
    return last or dict(supplier.ledger)
