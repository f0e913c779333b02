"""An invoice's totals in UBL's terms. One that is missing follows from the others."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from extraction.invoice import Invoice
from extraction.sums import ZERO, column_sum, smallest_coin, to_cents

# Some euro countries round to five cents, which the currency does not tell.
_LEAST_ROUNDING = Decimal("0.02")


@dataclass(frozen=True)
class Totals:
    net: Decimal
    # None where nothing says whether tax was charged.
    tax: Decimal | None
    # Before rounding, which UBL applies to the amount due alone.
    gross: Decimal
    # Less any previous balance, for which UBL has no other place.
    prepaid: Decimal
    rounding: Decimal
    payable: Decimal

    @classmethod
    def of(cls, invoice: Invoice) -> Self:
        net, tax, total = _net_tax_and_total(invoice)
        gross = net + (tax or 0)
        if not _is_rounding(invoice, total - gross):
            gross = total

        paid, payable = invoice.amount("prepaid"), invoice.amount("amount_due")
        balance = invoice.amount("previous_balance") or ZERO
        is_settled = invoice.text("payment_method") == "paid" if payable is None else not payable
        if paid is None:
            paid = total + balance if is_settled else ZERO
        prepaid = paid - balance

        if payable is None:
            payable = total - prepaid
            if payable and total == gross:
                payable += invoice.amount("rounding") or 0
        rounding = payable - (gross - prepaid)
        if not _is_rounding(invoice, rounding):
            rounding = total - gross
        return cls(net, tax, gross, prepaid, rounding, payable)


def _net_tax_and_total(invoice: Invoice) -> tuple[Decimal, Decimal | None, Decimal]:
    net, tax, total, rate = map(invoice.amount, ("net_total", "tax_total", "total", "tax_percent"))
    charges = column_sum(invoice.charges, "amount") or ZERO
    if tax is None:
        tax = column_sum(invoice.taxes, "amount")

    if total is None:
        if net is None:
            lines = column_sum(invoice.lines, "amount")
            due = invoice.amount("amount_due") or ZERO
            net = due - (tax or 0) if lines is None else lines + charges
        if tax is None and rate is not None:
            tax = to_cents(net * rate / 100)
        return net, tax, net + (tax or 0)

    rounding = invoice.amount("rounding") or ZERO
    # The total holds the rounding, unless the amount due shows that it came later.
    gross = total if invoice.amount("amount_due") == total + rounding else total - rounding
    if tax is None and net is not None:
        tax = ZERO if total == net else gross - net
    elif tax is None and rate is not None:
        tax = gross - to_cents(gross / (1 + rate / 100))
    if net is None:
        net = gross - (tax or 0)
    elif charges and total == net + charges + (tax or 0):
        # What was entered is the subtotal before the charges.
        net += charges
    return net, tax, total


def _is_rounding(invoice: Invoice, difference: Decimal) -> bool:
    if difference == invoice.amount("rounding"):
        return True
    return abs(difference) <= _LEAST_ROUNDING or abs(difference) < smallest_coin(invoice)
