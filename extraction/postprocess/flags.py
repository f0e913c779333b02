"""What a person should know about how a document was read."""

from collections.abc import Iterator, Mapping

from extraction.fields import FIELDS
from extraction.invoice import Flag
from extraction.postprocess.candidates import Candidate, Evidence

NOT_AN_INVOICE = Flag(
    "not_an_invoice", "This does not look like an invoice: it shows no total and no line items."
)


def looks_like_an_invoice(evidence: Evidence) -> bool:
    amounts = max(map(evidence.peak, ("total", "amount_due", "net_total", "lines.amount")))
    title = max(map(evidence.peak, ("document_type.invoice", "document_type.credit_note")))
    number = evidence.peak("number")
    has_money = any(each.is_money for each in evidence.features.figures.numbers)
    return amounts > 0.5 or min(title, amounts) > 0.1 or min(title + has_money, number) > 0.6


def unread_pages(evidence: Evidence) -> Iterator[Flag]:
    pages = [
        str(page.number) for page in evidence.features.document.pages if page.source == "unread"
    ]
    if pages:
        which = f"Page {pages[0]}" if len(pages) == 1 else f"Pages {', '.join(pages)}"
        yield Flag("page_not_read", f"{which} could not be read. Check it by eye.")


def ambiguous_dates(chosen: Mapping[str, Candidate]) -> Iterator[Flag]:
    for name, each in chosen.items():
        if FIELDS[name].kind == "date" and each.other_readings:
            yield Flag(
                "ambiguous_date",
                f"The {FIELDS[name].caption.lower()} may be {each.value} or"
                f" {each.other_readings[0]}: the invoice does not show which is the month.",
                field=name,
            )


def invoice_starts(evidence: Evidence) -> list[int]:
    """The pages on which an invoice begins: each has a new number, after a page with a total."""
    numbers: dict[int, str] = {}
    for each in evidence.places("number"):
        if each.probability > 0.8:
            numbers.setdefault(each.first.page, each.value)
    totals = {each.first.page for each in evidence.places("total") if each.probability > 0.5}
    starts, seen = [1], set[str]()
    for page, number in sorted(numbers.items()):
        is_between_totals = totals & set(range(starts[-1], page)) and max(totals) >= page
        if seen and number not in seen and is_between_totals:
            starts.append(page)
        seen.add(number)
    return starts


def several_invoices(starts: list[int]) -> Iterator[Flag]:
    if len(starts) > 1:
        pages = ", ".join(map(str, starts))
        yield Flag(
            "several_invoices",
            f"This file seems to hold {len(starts)} invoices, from pages {pages}.",
            tuple(starts),
        )
