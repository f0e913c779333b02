"""Joins what an e-invoice's XML states with what was read from its printed page."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from extraction.fields import CLOUDSCAN_FIELDS, FIELDS, LISTS, Field
from extraction.invoice import Flag, Invoice, Value, Values, decimal
from extraction.parsers.identifiers import compact, parse_iban

# The XML is silent on most fields because they are empty, so only a sure reading may add one.
_SURE = 0.9
_SHORTEST_ACCOUNT = 6
_SETTLED_BY_XML = frozenset({"ambiguous_date", "not_an_invoice"})


def merge(embedded: Invoice, printed: Invoice) -> Invoice:
    """The XML's values win. The page gives them boxes, fills gaps, and may contradict them."""
    embedded = _with_the_printed_account(embedded, printed)
    added = {
        name: value
        for name, value in printed.fields.items()
        if name not in embedded.fields and value.confidence >= _SURE and _may_add(name, embedded)
    }
    fields = added | _located(embedded.fields, printed.fields, FIELDS)
    mismatches = dict([*_other_total(embedded, printed), *_other_account(embedded, printed)])
    for name in mismatches.keys() & fields.keys() & printed.fields.keys():
        fields[name] = replace(fields[name], runners_up=(printed.fields[name],))
    page_flags = [flag for flag in printed.flags if flag.code not in _SETTLED_BY_XML]
    rests_on_the_page = not added.keys().isdisjoint(CLOUDSCAN_FIELDS)
    return Invoice(
        fields=fields,
        **{name: _rows(name, embedded, printed) for name in LISTS},
        confident=embedded.confident
        and not mismatches
        and (printed.confident or not rests_on_the_page),
        ocr=printed.ocr,
        flags=(*embedded.flags, *mismatches.values(), *page_flags),
        e_invoice=True,
    )


def _with_the_printed_account(embedded: Invoice, printed: Invoice) -> Invoice:
    """Of several accounts in the XML, prefer one that the page confirms."""
    stated, seen = embedded.fields.get("iban"), printed.fields.get("iban")
    if stated and seen and not _find(FIELDS["iban"], stated, seen):
        for other in stated.runners_up:
            if _find(FIELDS["iban"], other, seen):
                fields = {name: value for name, value in embedded.fields.items() if name != "bic"}
                return replace(embedded, fields=fields | {"iban": other})
    return embedded


def _may_add(name: str, embedded: Invoice) -> bool:
    if name == "tax_percent":
        return not embedded.taxes
    # The XML's sums are whole, and a figure from elsewhere would break them.
    return FIELDS[name].group != "totals" or "total" not in embedded.fields


def _other_total(embedded: Invoice, printed: Invoice) -> Iterator[tuple[str, Flag]]:
    total, due = embedded.amount("total"), embedded.amount("amount_due")
    rounded = total and total + (embedded.amount("rounding") or 0)
    same_type = embedded.is_credit_note == printed.is_credit_note
    for name, caption in (("total", "total"), ("amount_due", "amount due")):
        stated, seen = embedded.amount(name), printed.amount(name)
        if stated is None or seen is None:
            continue
        # A page may call any of these its total, but must not ask for more or less than the XML.
        alike = (total, rounded, due) if name == "total" else (due,)
        if seen not in alike or (seen and not same_type):
            yield name, _flag(caption, _owed(embedded, stated), _owed(printed, seen))
            break


def _other_account(embedded: Invoice, printed: Invoice) -> Iterator[tuple[str, Flag]]:
    stated = embedded.text("iban") or embedded.text("bank_account")
    # A national number is written in too many ways to contradict an IBAN.
    name = "iban" if "iban" in printed.fields or "iban" in embedded.fields else "bank_account"
    seen = printed.fields.get(name)
    # A page may list several accounts.
    if (
        stated
        and seen
        and not any(_is_same(stated, each.value) for each in (seen, *seen.runners_up))
    ):
        yield name, _flag("account", stated, seen.value)


def _is_same(one: str, other: str) -> bool:
    """An IBAN holds the national account number."""
    shorter, longer = sorted((compact(one), compact(other)), key=len)
    national = shorter.lstrip("0")
    holds_it = (
        bool(parse_iban(longer)) and len(national) >= _SHORTEST_ACCOUNT and national in longer
    )
    return holds_it or shorter == longer


def _owed(invoice: Invoice, amount: Decimal) -> str:
    return f"a credit of {amount:f}" if invoice.is_credit_note else f"{amount:f}"


def _flag(what: str, stated: str, seen: str) -> Flag:
    return Flag("xml_mismatch", f"The {what} is {stated} in the XML, but {seen} on the page.")


def _rows(name: str, embedded: Invoice, printed: Invoice) -> tuple[Values, ...]:
    """The XML's rows, each with the boxes of the next printed row of the same amount."""
    seen_rows: Sequence[Values] = getattr(printed, name)
    # The smallest Factur-X profiles leave lines out, and some the tax rows.
    if not getattr(embedded, name) and (name != "charges" or not embedded.lines):
        return tuple(seen_rows)
    by_amount: dict[Decimal | None, deque[Values]] = defaultdict(deque)
    for row in seen_rows:
        by_amount[decimal(row, "amount")].append(row)
    return tuple(
        _located(row, same.popleft(), LISTS[name])
        if (same := by_amount[decimal(row, "amount")])
        else row
        for row in getattr(embedded, name)
    )


def _located(stated: Values, seen: Values, registry: Mapping[str, Field]) -> dict[str, Value]:
    located = dict(stated)
    for name in stated.keys() & seen.keys():
        if found := _find(registry[name], stated[name], seen[name]):
            located[name] = replace(stated[name], page=found.page, box=found.box)
    return located


def _find(field: Field, stated: Value, seen: Value) -> Value | None:
    """The reading, or the runner-up, that equals the stated value."""
    key = Decimal if field.kind in ("amount", "quantity", "percent") else compact
    readings = (seen, *seen.runners_up)
    return next((each for each in readings if key(each.value) == key(stated.value)), None)
