"""The values that a careful clerk would enter for a generated invoice."""

from collections.abc import Set

from extraction.invoice import Invoice, Value, Values
from training.generator.sale import Line
from training.generator.voice import Voice


def _values(values: dict[str, object], printed: Set[str], prefix: str = "") -> Values:
    return {name: Value(str(value)) for name, value in values.items() if prefix + name in printed}


def _line(line: Line, printed: Set[str]) -> Values:
    cells: dict[str, object] = {
        "code": line.code,
        "description": line.description,
        "quantity": f"{line.quantity.normalize():f}",
        "unit": line.unit,
        "unit_price": f"{line.price:.4f}".removesuffix("00"),
        "tax_percent": f"{line.rate.normalize():f}",
        "amount": f"{line.amount:.2f}",
    }
    return _values(cells, printed, "lines.")


def true_invoice(voice: Voice, printed: Set[str]) -> Invoice:
    """`printed` holds the tags that are on the page: what is not printed is left empty."""
    sale, sums = voice.sale, voice.sale.sums
    amounts = {
        "net_total": sums.net,
        "tax_total": sums.tax,
        "total": sums.total,
        "prepaid": sums.prepaid,
        "previous_balance": sums.previous_balance,
        "rounding": sums.rounding,
        "amount_due": sums.due,
    }
    fields: dict[str, object] = {
        "document_type": "credit_note" if sale.credit else "invoice",
        "number": sale.number,
        "issue_date": sale.issue_date,
        "due_date": sale.due_date,
        "delivery_date": sale.delivery_date,
        "order_id": sale.order_id,
        "currency": voice.currency,
        "customer_number": sale.customer_number,
        "original_invoice": sale.original_invoice,
        "iban": sale.seller.iban,
        "bic": sale.seller.bic,
        "payment_reference": sale.reference.value if sale.reference else sale.number,
        **{name: f"{amount:.2f}" for name, amount in amounts.items() if amount},
    }
    if len(sums.taxes) == 1:
        fields["tax_percent"] = f"{sums.taxes[0].rate.normalize():f}"
    if sale.seller.account:
        fields["bank_account"] = sale.seller.account.value
    for role, party in (("seller", sale.seller), ("buyer", sale.buyer)):
        fields[f"{role}_name"] = voice.spelled(party.name)
        fields[f"{role}_street"] = voice.spelled(party.street)
        fields[f"{role}_postcode"] = party.postcode
        fields[f"{role}_city"] = voice.spelled(party.city)
        fields[f"{role}_country"] = party.country.code
        fields |= {f"{role}_tax_id": each.value for each in party.tax_ids[:1]}
        fields |= {f"{role}_register_id": each.value for each in party.register_ids[:1]}
    known = {*printed, "document_type", "net_total", "tax_total", "total"}
    if "lines.tax_percent" in printed:
        known.add("tax_percent")
    return Invoice(_values(fields, known), tuple(_line(line, printed) for line in sums.lines))
