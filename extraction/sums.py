"""The arithmetic of an invoice, checked as a clerk types and again on accepting.

A rule applies only where its values are there, and allows for how real invoices round.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from babel.core import get_global

from extraction.invoice import Invoice, Values, decimal

ZERO = Decimal(0)
CENT = Decimal("0.01")
# Rounding tax line by line leaves half a cent a line, on lines that may not have been entered.
LINES_ASSUMED = 4
# India rounds invoices to the rupee, which Unicode's table of cash rounding does not know.
CASH_STEPS = {"INR": Decimal(1)}


@dataclass(frozen=True)
class Mismatch:
    """`fields` are field names, or paths to cells such as "lines.0.amount"."""

    fields: tuple[str, ...]
    message: str
    # Correct invoices often differ in this way, so it is shown but needs no confirmation.
    hint: bool = False


def check_sums(invoice: Invoice) -> list[Mismatch]:
    rules = (_total, _amount_due, _tax, _tax_rows, _tax_row_sums, _line_products, _line_sum)
    return [mismatch for rule in rules for mismatch in rule(invoice)]


def _total(invoice: Invoice) -> Iterator[Mismatch]:
    net, tax, total = map(invoice.amount, ("net_total", "tax_total", "total"))
    if net is None or tax is None or total is None:
        return
    rounding = invoice.amount("rounding") or ZERO
    step = rounding_step(invoice, net, tax, total)
    if _near(total, [net + tax, net + tax + rounding], step):
        return
    fields = ("net_total", "tax_total", "total")
    message = f"{net:f} plus {tax:f} tax is {net + tax:f}, but the total is {total:f}."
    charges = column_sum(invoice.charges, "amount")
    if charges and _near(total, [net + charges + tax, net + charges + tax + rounding], step):
        advice = "The total excl. tax should include the charges and discounts."
        yield Mismatch(fields, f"{message} {advice}", hint=True)
    else:
        yield _unless_cash_rounding(invoice, total, net + tax, Mismatch(fields, message))


def _amount_due(invoice: Invoice) -> Iterator[Mismatch]:
    total, due = invoice.amount("total"), invoice.amount("amount_due")
    if total is None or due is None:
        return
    parts = _present(invoice, "prepaid", "previous_balance")
    if due == 0 and "prepaid" not in parts:
        return  # Paid in full, with the payment not printed as an amount.
    expected = total - (invoice.amount("prepaid") or 0) + (invoice.amount("previous_balance") or 0)
    rounding = invoice.amount("rounding") or ZERO
    if _near(due, [expected, expected + rounding], rounding_step(invoice, due, expected)):
        return
    if parts:
        message = f"The total, less prepaid, plus the previous balance is {expected:f}"
    else:
        message = f"The total is {total:f} and nothing is entered as prepaid or owed before"
    mismatch = Mismatch(
        ("total", *parts, "amount_due"),
        f"{message}, but the amount due is {due:f}.",
        hint=not parts,
    )
    yield _unless_cash_rounding(invoice, due, expected, mismatch)


def _tax(invoice: Invoice) -> Iterator[Mismatch]:
    net, rate, tax = map(invoice.amount, ("net_total", "tax_percent", "tax_total"))
    if net is None or rate is None or tax is None or len(invoice.taxes) > 1:
        return
    charges = column_sum(invoice.charges, "amount") or ZERO
    bases = [net, net - charges, net + charges, column_sum(invoice.taxes, "base") or net]
    # Shipping may be untaxed while a discount is not.
    bases += [net - (decimal(row, "amount") or ZERO) for row in invoice.charges]
    if not any(_is_tax_on(invoice, base, rate, tax) for base in bases):
        yield Mismatch(("net_total", "tax_percent", "tax_total"), _tax_message(net, rate, tax))


def _tax_rows(invoice: Invoice) -> Iterator[Mismatch]:
    columns = ("base", "rate", "amount")
    for index, row in enumerate(invoice.taxes):
        base, rate, tax = (decimal(row, column) for column in columns)
        if base is None or rate is None or tax is None or _is_tax_on(invoice, base, rate, tax):
            continue
        cells = tuple(f"taxes.{index}.{column}" for column in columns)
        yield Mismatch(cells, _tax_message(base, rate, tax))


def _tax_row_sums(invoice: Invoice) -> Iterator[Mismatch]:
    rows = invoice.taxes
    tax, tax_sum = invoice.amount("tax_total"), column_sum(rows, "amount")
    if _differ_beyond_rounding(invoice, tax, tax_sum, len(rows)):
        yield Mismatch(
            (*_cells("taxes", rows, "amount"), "tax_total"),
            f"The taxes add up to {tax_sum:f}, but the tax is {tax:f}.",
        )
    net, base_sum = invoice.amount("net_total"), column_sum(rows, "base")
    if _differ_beyond_rounding(invoice, net, base_sum, len(rows)):
        # Untaxed items are often in no row, and a state and a federal tax share one base.
        yield Mismatch(
            (*_cells("taxes", rows, "base"), "net_total"),
            f"The tax bases add up to {base_sum:f}, but the total excl. tax is {net:f}.",
            hint=True,
        )


def _differ_beyond_rounding(
    invoice: Invoice, total: Decimal | None, row_sum: Decimal | None, rows: int
) -> bool:
    if total is None or row_sum is None:
        return False
    return abs(total - row_sum) > rows * rounding_step(invoice, total, row_sum)


def _line_products(invoice: Invoice) -> Iterator[Mismatch]:
    """Only hints: a line may hide a discount, or a price per hundred."""
    columns = ("quantity", "unit_price", "amount")
    for index, line in enumerate(invoice.lines):
        quantity, price, amount = (decimal(line, column) for column in columns)
        if quantity is None or price is None or amount is None:
            continue
        product = quantity * price
        rate = decimal(line, "tax_percent") or invoice.amount("tax_percent") or ZERO
        with_tax = 1 + abs(rate) / 100
        # The price was rounded before it was printed, and the quantity multiplies the error.
        tolerance = (
            rounding_step(invoice, amount) + abs(quantity) * rounding_step(invoice, price) / 2
        )
        candidates = [abs(product), abs(product) * with_tax, abs(product) / with_tax]
        if not _near(abs(amount), candidates, tolerance):
            yield Mismatch(
                tuple(f"lines.{index}.{column}" for column in columns),
                f"{quantity:f} × {price:f} is {product:z.2f}, but the line says {amount:f}.",
                hint=True,
            )


def _line_sum(invoice: Invoice) -> Iterator[Mismatch]:
    priced = [line for line in invoice.lines if "amount" in line]
    lines = column_sum(priced, "amount")
    net, tax, total = map(invoice.amount, ("net_total", "tax_total", "total"))
    name, target = ("total", total) if net is None else ("net_total", net)
    if lines is None or target is None:
        return
    targets = [] if net is None else [net]
    if total is not None:
        # Lines may be priced with tax, and the total may be rounded.
        for gross in (total, total - (invoice.amount("rounding") or 0)):
            targets += [gross, gross - (tax or 0)]
    charges = column_sum(invoice.charges, "amount") or ZERO
    tolerance = rounding_step(invoice, lines, target) * (len(priced) + 1) / 2
    # A printed subtotal may stand before the charges.
    if _near(lines + charges, targets, tolerance) or (
        charges and _near(lines, [target], tolerance)
    ):
        return
    what = "The lines, charges and discounts" if charges else "The lines"
    caption = "total" if net is None else "total excl. tax"
    mismatch = Mismatch(
        (
            *_cells("lines", invoice.lines, "amount"),
            *_cells("charges", invoice.charges, "amount"),
            name,
        ),
        f"{what} add up to {lines + charges:f}, but the {caption} is {target:f}.",
    )
    yield _unless_cash_rounding(invoice, target, lines + charges, mismatch)


def _is_tax_on(invoice: Invoice, base: Decimal, rate: Decimal, tax: Decimal) -> bool:
    tolerance = rounding_step(invoice, tax) * max(len(invoice.lines) + 1, LINES_ASSUMED) / 2
    return abs(base * rate / 100 - tax) <= tolerance


def _tax_message(base: Decimal, rate: Decimal, tax: Decimal) -> str:
    return f"{rate:f}% of {base:f} is {base * rate / 100:.2f}, but the tax is {tax:f}."


def _unless_cash_rounding(
    invoice: Invoice, printed: Decimal, expected: Decimal, mismatch: Mismatch
) -> Mismatch:
    """Soften a mismatch that rounding to the currency's smallest coin explains."""
    coin = smallest_coin(invoice)
    if printed % coin or abs(printed - expected) >= coin:
        return mismatch
    message = f"{mismatch.message} The difference looks like rounding."
    return Mismatch(mismatch.fields, message, hint=True)


def smallest_coin(invoice: Invoice) -> Decimal:
    currency = invoice.text("currency") or ""
    fractions = get_global("currency_fractions")
    _, _, digits, multiple = fractions.get(currency, fractions["DEFAULT"])
    return CASH_STEPS.get(currency, Decimal(multiple or 1).scaleb(-digits))


def rounding_step(invoice: Invoice, *amounts: Decimal) -> Decimal:
    """What the amounts were rounded to: a cent, or a coin where they all are whole coins."""
    coin = smallest_coin(invoice)
    return CENT if any(amount % coin for amount in amounts) else coin


def _near(value: Decimal, candidates: Sequence[Decimal], tolerance: Decimal) -> bool:
    return any(abs(value - candidate) <= tolerance for candidate in candidates)


def column_sum(rows: Sequence[Values], column: str) -> Decimal | None:
    """A column's sum, where every row has a value in it."""
    if not rows or any(column not in row for row in rows):
        return None
    return sum((Decimal(row[column].value) for row in rows), ZERO)


def to_cents(amount: Decimal) -> Decimal:
    return (amount * 100).to_integral_value(ROUND_HALF_UP) * CENT


def plain_amount(amount: Decimal) -> str:
    """An amount in canonical form: two decimals, or as many more as it needs."""
    return f"{amount:z.2f}" if amount == to_cents(amount) else f"{amount.normalize():f}"


def _present(invoice: Invoice, *names: str) -> tuple[str, ...]:
    return tuple(name for name in names if name in invoice.fields)


def _cells(name: str, rows: Sequence[Values], column: str) -> list[str]:
    return [f"{name}.{index}.{column}" for index, row in enumerate(rows) if column in row]
