"""The checks that save money. Each is a function from the facts to the flags that they raise."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from django.db.models import Q
from django.utils import timezone

from extraction.fields import FIELDS
from extraction.invoice import Invoice
from extraction.parsers.identifiers import checksum
from extraction.sums import check_sums
from review import keys
from review.flags import Flag
from review.learning import known_account
from review.models import Document, Party, Status
from review.recognition import recognise

MAX_DUPLICATES_SHOWN = 5
MAX_AHEAD = timedelta(days=31)
MAX_AGE = timedelta(days=5 * 365)
MAX_TERM = timedelta(days=366)
_WITH_CHECK_DIGITS = {
    "iban": "IBAN",
    "seller_tax_id": "sender's tax id",
    "buyer_tax_id": "recipient's tax id",
    "payment_reference": "payment reference",
}


@dataclass(frozen=True)
class Facts:
    document: Document
    invoice: Invoice
    supplier: Party | None
    company: Party | None

    @classmethod
    def of(cls, document: Document, invoice: Invoice) -> "Facts":
        return cls(document, invoice, recognise(invoice, "seller"), recognise(invoice, "buyer"))

    def date(self, name: str) -> date | None:
        text = self.invoice.text(name)
        return date.fromisoformat(text) if text else None

    @property
    def owed(self) -> Decimal | None:
        """The total, negative for a credit note."""
        total = self.invoice.amount("total")
        return -total if total and self.invoice.is_credit_note else total


def check(facts: Facts) -> list[Flag]:
    rules = (_duplicates, _account, _payment, _parties, _sums, _check_digits, _dates, _reading)
    return [flag for rule in rules for flag in rule(facts)]


def _duplicates(facts: Facts) -> Iterator[Flag]:
    invoice, document = facts.invoice, facts.document
    number, issued = keys.number_key(invoice.text("number")), facts.date("issue_date")
    alike = _same_pages(document)
    if supplier := same_supplier(facts):
        # The subqueries pin the database to the indexes that find few rows.
        if number:
            numbered = Document.objects.filter(number_key=number)
            alike |= Q(pk__in=numbered, is_credit_note=invoice.is_credit_note) & supplier
        if issued and facts.owed is not None:
            dated = Document.objects.filter(issue_date=issued)
            alike |= Q(pk__in=dated, total=facts.owed) & supplier
    others = Document.objects.filter(alike).exclude(pk=document.pk)
    others = others.exclude(status__in=[Status.REJECTED, Status.FAILED])
    for other in others.order_by("pk")[:MAX_DUPLICATES_SHOWN]:
        fields: tuple[str, ...] = ()
        if (other.sha256, other.first_page) == (document.sha256, document.first_page):
            what = "is the same file"
        elif number and other.number_key == number:
            what, fields = "has the same supplier and number", ("number",)
        elif other.sha256 == document.sha256:
            what = "comes from the same file"
        else:
            what, fields = "has the same supplier, date and total", ("issue_date", "total")
        where = "was accepted" if other.status == Status.ACCEPTED else "is waiting"
        yield Flag("duplicate", f"“{other.name}”, which {where}, {what}.", fields, other.pk)


def _same_pages(document: Document) -> Q:
    """The parts of a split share a file, but no page."""
    if document.first_page is None:
        return Q(sha256=document.sha256)
    overlap = Q(first_page__lte=document.last_page, last_page__gte=document.first_page)
    return Q(sha256=document.sha256) & (overlap | Q(first_page=None))


def same_supplier(facts: Facts) -> Q:
    """Matches the sender's documents, also before it is a known supplier. Empty with no sender."""
    columns = {
        "supplier": facts.supplier,
        "seller_tax_key": keys.tax_key(facts.invoice.text("seller_tax_id")),
        "seller_name_key": keys.name_key(facts.invoice.text("seller_name")),
    }
    return Q(*((column, value) for column, value in columns.items() if value), _connector=Q.OR)


def _account(facts: Facts) -> Iterator[Flag]:
    if not (supplier := facts.supplier):
        return
    for field, key in keys.accounts_of(facts.invoice).items():
        account = known_account(supplier, field, key)
        if account and account.trusted:
            continue
        number = facts.invoice.text(field)
        if account:
            what = f"{number} has not been verified with {supplier}."
        else:
            what = f"{supplier} has not used {number} before."
        if known := ", ".join(each.number for each in supplier.accounts.filter(trusted=True)):
            what += f" We know {known}."
        advice = "Call the supplier on a number that you already had."
        yield Flag("account_changed", f"{what} {advice}", (field,))


def _payment(facts: Facts) -> Iterator[Flag]:
    total, due = facts.invoice.amount("total"), facts.invoice.amount("amount_due")
    if facts.invoice.text("payment_method") == "paid" or (total and due == 0):
        yield Flag("already_paid", "The invoice says that it is paid.", ("payment_method",))
    elif total is not None and due is not None and due != total:
        message = f"The amount due is {due:f}, while the total is {total:f}."
        yield Flag("amount_due", message, ("amount_due",))


def _parties(facts: Facts) -> Iterator[Flag]:
    invoice = facts.invoice
    if not same_supplier(facts):
        message = "Without a sender's name or tax id, duplicates and accounts cannot be checked."
        yield Flag("no_seller", message, ("seller_name",))
    us = recognise(invoice, "seller", role=Party.Role.COMPANY)
    if us and facts.company in (None, us):
        yield Flag("own_company", f"The sender, {us}, is our own company.", ("seller_name",))
    buyer = invoice.text("buyer_name") or invoice.text("buyer_tax_id")
    if buyer and not facts.company and Party.objects.filter(role=Party.Role.COMPANY).exists():
        message = f"{buyer} is none of our companies. Accepting the invoice makes it one."
        yield Flag("not_our_company", message, ("buyer_name",))


def _sums(facts: Facts) -> Iterator[Flag]:
    for mismatch in check_sums(facts.invoice):
        if not mismatch.hint:
            yield Flag("sums", mismatch.message, mismatch.fields)


def _check_digits(facts: Facts) -> Iterator[Flag]:
    for name, caption in _WITH_CHECK_DIGITS.items():
        field, value = FIELDS[name], facts.invoice.text(name)
        if value and checksum(field.kind, value) is False:
            yield Flag("checksum", f"The {caption} {value} fails its checksum.", (name,))


def _dates(facts: Facts) -> Iterator[Flag]:
    issued, due = facts.date("issue_date"), facts.date("due_date")
    if issued is None:
        return
    received = timezone.localdate(facts.document.uploaded_at)
    faults = {
        ("issue_date", "is more than a month ahead"): issued - received > MAX_AHEAD,
        ("issue_date", "is more than five years ago"): received - issued > MAX_AGE,
        ("due_date", "is before the issue date"): due and due < issued,
        ("due_date", "is more than a year after the issue date"): due and due - issued > MAX_TERM,
    }
    for (name, fault), applies in faults.items():
        if applies:
            message = f"The {FIELDS[name].caption.lower()}, {facts.date(name)}, {fault}."
            yield Flag("implausible_date", message, (name,))


def _reading(facts: Facts) -> Iterator[Flag]:
    """What was noticed in reading. A doubt about one value ends when a clerk replaces it."""
    for flag in facts.invoice.flags:
        if not flag.field:
            yield Flag(flag.code, flag.message)
        elif (value := facts.invoice.fields.get(flag.field)) and value.confidence < 1:
            yield Flag(flag.code, flag.message, (flag.field,))
