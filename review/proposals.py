"""What the clerk is offered: the engine's reading, improved by what we know of the parties."""

from dataclasses import replace

from extraction.fields import FIELDS
from extraction.invoice import Flag, Invoice, Value
from review.models import Document, Party
from review.recognition import ROLES, Side, is_name_missing, known_as, recognise, recognise_by_words

# Below this, a name that was read gives way to a party that the page's words point to.
SURE = 0.9
# The confidence of a value that was put right here, low enough that the clerk looks at it.
GUESSED = 0.5
_WITH_THE_NAME = [
    name.removeprefix("seller_")
    for name, field in FIELDS.items()
    if field.group == "seller" and field.kind != "tax_id"
]


def propose(document: Document) -> bool:
    """Work out and store the proposal of a document that was read. Returns whether it changed."""
    reading = document.reading
    read = reading.invoice
    recalled = Invoice.from_json(reading.recalled_values) if reading.recalled_values else read
    # An e-invoice states who is who.
    invoice = recalled if read.e_invoice else without_us_as_seller(recalled)
    for side in ROLES:
        invoice = _with_known_party(document, invoice, side)
    values = None if invoice == read else replace(invoice, confident=False).to_json()
    if values == reading.proposed_values:
        return False
    reading.proposed_values = values
    reading.save(update_fields=["proposed_values"])
    return True


def without_us_as_seller(invoice: Invoice) -> Invoice:
    fields = dict(invoice.fields)
    for kind, parts in (("name", _WITH_THE_NAME), ("tax_id", ["tax_id"])):
        seller = known_as(Party.Role.COMPANY, kind, invoice.text(f"seller_{kind}"))
        if seller is None:
            continue
        buyer = known_as(Party.Role.COMPANY, kind, invoice.text(f"buyer_{kind}"))
        if buyer == seller:
            del fields[f"seller_{kind}"]
        elif buyer is None:
            for part in parts:
                _swap(fields, f"seller_{part}", f"buyer_{part}")
    if fields == invoice.fields:
        return invoice
    message = (
        "Our own company was read as the sender, so it was made the recipient. "
        "Reject the invoice if it is one that we sent."
    )
    return replace(invoice, fields=fields, flags=(*invoice.flags, Flag("parties_swapped", message)))


def _swap(fields: dict[str, Value], one: str, other: str) -> None:
    for name, value in ((other, fields.pop(one, None)), (one, fields.pop(other, None))):
        if value:
            fields[name] = replace(value, confidence=min(value.confidence, GUESSED), runners_up=())


def _with_known_party(document: Document, invoice: Invoice, side: Side) -> Invoice:
    """Fill in a name that stands only in a logo, or that was misread."""
    name = invoice.fields.get(f"{side}_name")
    if name and name.confidence >= SURE:
        return invoice
    party, first_page = recognise(invoice, side), document.pages.first()
    page = first_page.read() if first_page else None
    if party is None and page and f"{side}_tax_id" not in invoice.fields:
        party = recognise_by_words(page, side)
    if party is None or (name and known_as(party.role, "name", name.value) == party):
        return invoice
    if name and page and is_name_missing(party, page):
        # It has been renamed, or the tax id is another's.
        return invoice
    runners_up = (replace(name, runners_up=()),) if name else ()
    known = Value(party.name, GUESSED, derived=True, runners_up=runners_up)
    return replace(invoice, fields={**invoice.fields, f"{side}_name": known})
