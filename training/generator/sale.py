"""The facts of one sale, before any of it is worded or laid out."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from training.generator import numbering
from training.generator.dice import Dice
from training.generator.locales import Country, countries
from training.generator.parties import Identifier, Party, identifier, invented_word, make_party

ZERO, ONE, CENT = Decimal(0), Decimal(1), Decimal("0.01")

TRADES = {"goods": 36, "services": 32, "subscriptions": 12, "utilities": 6, "hotel": 8, "food": 5}
LINE_COUNTS = {1: 28, 2: 19, 3: 16, 4: 11, 5: 8, 6: 5, 8: 5, 11: 3, 15: 2.5, 22: 1.5, 36: 0.8}


@dataclass(frozen=True)
class Line:
    code: str
    description: str
    quantity: Decimal
    unit: str
    price: Decimal
    discount: Decimal
    rate: Decimal
    # Net or gross, as the sale is priced.
    amount: Decimal
    net: Decimal
    tax: Decimal


@dataclass(frozen=True)
class Tax:
    # Only for taxes that are levied side by side, such as CGST and SGST.
    name: str
    rate: Decimal
    base: Decimal
    amount: Decimal


@dataclass(frozen=True)
class Sums:
    lines: list[Line]
    gross_priced: bool
    subtotal: Decimal
    # Discounts are negative.
    charges: list[Decimal]
    charges_taxed: bool
    taxes: list[Tax]
    net: Decimal
    tax: Decimal
    rounding: Decimal
    total: Decimal
    prepaid: Decimal
    previous_balance: Decimal
    withheld: Decimal

    @property
    def due(self) -> Decimal:
        return self.total - self.prepaid + self.previous_balance - self.withheld


@dataclass(frozen=True)
class Sale:
    country: Country
    trade: str
    seller: Party
    buyer: Party
    credit: bool
    number: str
    order_id: str
    customer_number: str
    original_invoice: str
    reference: Identifier | None
    issue_date: date
    due_date: date
    delivery_date: date
    payment_method: str
    # Why no tax is charged, if none is.
    category: str
    sums: Sums


def rounded(amount: Decimal, step: Decimal = CENT) -> Decimal:
    return (amount / step).quantize(ONE, ROUND_HALF_UP) * step


def price(dice: Dice, country: Country, low: float = 2, high: float = 2500) -> Decimal:
    amount = Decimal(dice.scale(low, high) * country.price_scale)
    step = Decimal(dice.weighted({"0.01": 4, "0.1": 1, "0.5": 1, "1": 3, "5": 1.5, "50": 1}))
    return rounded(amount, step) or rounded(amount)


def _description(dice: Dice, country: Country, trade: str) -> str:
    listed = dice.choice(country.language.values[trade])
    words = " ".join(dice.choices(country.local.words, k=dice.randint(1, 5))).capitalize()
    model = dice.pattern(dice.choice(("?%##", "%#x%#", "??-%#", "%", "%## ml", "20%#", "%#/20%#")))
    return dice.weighted({
        listed: 10,
        words: 3,
        f"{dice.choice(country.local.words).title()} {dice.pattern(dice.choice('%%?'))}": 1.2,
        f"{dice.choice(country.language.captions['description'])} {dice.pattern('%')}": 0.6,
        dice.choice((model, invented_word(dice), listed.lower())): 1.2,
        f"{listed} {model}": 2,
        f"{invented_word(dice)} {listed}": 1.5,
        f"{invented_word(dice)} {model} {words}": 1.5,
        f"{listed} - {words}": 1.5,
        f"{listed} ({words} {model})": 0.7,
        f"{dice.choice(country.language.captions['charge'])}": 0.5,
    })  # fmt: skip


def _lines(
    dice: Dice, country: Country, trade: str, rates: list[Decimal], gross_priced: bool
) -> list[Line]:
    singles, discounts = dice.choice((0.2, 0.5, 1)), dice.chance(0.1)
    code = numbering.number_pattern(dice, "other")
    highest = {"food": 25, "hotel": 300, "utilities": 200}.get(trade, dice.scale(30, 9000))
    units = country.language.values["units"]
    unit = dice.usual(units)
    lines: list[Line] = []
    for _ in range(dice.weighted(LINE_COUNTS)):
        if lines and dice.chance(0.4 if trade == "hotel" else 0.04):
            lines.append(dice.choice(lines))
            continue
        many = Decimal(dice.scale(1.5, dice.choice((6, 6, 12, 12, 60, 60, 2000, 40_000))))
        quantity = rounded(many, Decimal(dice.weighted({"1": 12, "0.5": 1, "0.01": 0.6})))
        quantity = ONE if dice.chance(singles) else quantity
        each = ZERO if lines and dice.chance(0.03) else price(dice, country, highest / 40, highest)
        if quantity > 100 and dice.chance(0.5):
            each = rounded(each / 100, Decimal("0.0001"))
        if lines and dice.chance(0.04):
            each = -rounded(min(each, abs(lines[0].amount) / 9 / quantity))
            if dice.chance(0.4):
                quantity, each = -quantity, -each
        discount = Decimal(dice.choice((0, 0, 3, 5, 10, 15, 20)) if discounts else 0)
        amount = rounded(quantity * each * (1 - discount / 100))
        rate = rates[len(lines) % len(rates)]
        net = rounded(amount / (1 + rate / 100)) if gross_priced else amount
        lines.append(
            Line(
                code=numbering.fill(dice, code, date(2020, 1, 1)),
                description=_description(dice, country, trade),
                quantity=quantity,
                unit=unit if dice.chance(0.7) else dice.usual(units),
                price=each,
                discount=discount,
                rate=rate,
                amount=amount,
                net=net,
                tax=amount - net if gross_priced else rounded(net * rate / 100),
            )
        )
    return lines


def _rates(dice: Dice, country: Country) -> list[Decimal]:
    rates = [Decimal(dice.usual(country.tax_rates))]
    if dice.chance(0.07):
        rates = [rounded(Decimal(dice.uniform(2, 26)), Decimal(dice.choice(("1", "0.25"))))]
    while dice.chance(0.22 if country.iban else 0.04):
        rates.append(Decimal(dice.choice([*country.tax_rates, "0"])))
    return rates


def _taxes(lines: list[Line], charged: Decimal, gross_priced: bool) -> list[Tax]:
    priced = {lines[0].rate: charged}
    for line in lines:
        priced[line.rate] = priced.get(line.rate, ZERO) + line.amount
    taxes = []
    for rate, amount in priced.items():
        base = rounded(amount / (1 + rate / 100)) if gross_priced else amount
        tax = amount - base if gross_priced else rounded(base * rate / 100)
        taxes.append(Tax("", rate, base, tax))
    return taxes


def _split(dice: Dice, tax: Tax, names: list[str]) -> list[Tax]:
    halves = [tax.rate / 2] * len(names)
    uneven = [Decimal(dice.choice(("5", "6", "7", "9.975", "2.5", "1"))) for _ in names]
    rates = halves if "CGST" in names else uneven
    return [
        Tax(name, rate, tax.base, rounded(tax.base * rate / 100))
        for name, rate in zip(names, rates, strict=True)
    ]


def _sums(style: Dice, luck: Dice, country: Country, trade: str, taxed: bool, paid: bool) -> Sums:
    gross_share = 0.8 if trade in ("hotel", "food") else 0.12
    gross_priced = style.chance(gross_share) and taxed and not country.split_taxes
    rounds = style.chance(0.35) and bool(country.cash_rounding)
    charges_taxed = style.chance(0.9 if country.iban else 0.4)
    lines = _lines(luck, country, trade, _rates(luck, country) if taxed else [ZERO], gross_priced)
    subtotal = sum((line.amount for line in lines), ZERO)
    charges = []
    if luck.chance(0.13):
        charges.append(-rounded(subtotal * luck.choice((2, 3, 5, 10, 15, 15, 20)) / 100))
    while luck.chance(0.13):
        charges.append(price(luck, country, 2, 80))
    charged = sum(charges, ZERO)
    taxes = _taxes(lines, charged if charges_taxed else ZERO, gross_priced) if taxed else []
    if (
        len(taxes) == 1
        and country.split_taxes
        and luck.chance(0.12 if country.code == "US" else 0.5)
    ):
        taxes = _split(luck, taxes[0], luck.usual(country.split_taxes))
    tax = sum((each.amount for each in taxes), ZERO)
    net = subtotal + charged - (tax if gross_priced else 0)
    total = rounded(net + tax, Decimal(country.cash_rounding) if rounds else CENT)
    prepaid = total if paid and luck.chance(0.45) else ZERO
    if not paid and luck.chance(0.08):
        prepaid = rounded(
            total * luck.choice((luck.randint(5, 70),) * 8 + (115,)) / 100, luck.choice((CENT, ONE))
        )
    owes = not prepaid and luck.chance(0.3 if trade == "utilities" else 0.02)
    withholds = bool(country.language.captions["withholding"]) and luck.chance(0.015)
    return Sums(
        lines=lines,
        gross_priced=gross_priced,
        subtotal=subtotal,
        charges=charges,
        charges_taxed=charges_taxed,
        taxes=taxes,
        net=net,
        tax=tax,
        rounding=total - net - tax,
        total=total,
        prepaid=prepaid,
        previous_balance=price(luck, country, 10, 900) if owes else ZERO,
        withheld=rounded(net * Decimal("0.15")) if withholds and not prepaid else ZERO,
    )


def make_sale(style: Dice, luck: Dice, country: Country) -> Sale:
    """`style` decides what a sender keeps from one invoice to the next, and `luck` the rest."""
    trade = style.weighted(TRADES)
    home = style.weighted(countries()) if style.chance(0.08) else country
    abroad = style.weighted(countries()) if style.chance(0.15) else country
    seller, buyer = make_party(style, home, 0.1, "seller"), make_party(style, abroad, 0.22, "buyer")
    credit = luck.chance(0.06)
    issued = date(2027, 12, 31) - timedelta(int(luck.triangular(0, 7000, 900)))
    patterns = {kind: numbering.number_pattern(style, kind) for kind in numbering.PREFIXES}
    own_series = credit and luck.chance(0.6)
    number = numbering.fill(luck, patterns["credit" if own_series else "number"], issued)
    reference = None
    if country.payment_references and style.chance(country.reference_share):
        reference = identifier(Dice(style.random()), style.usual(country.payment_references))
        digits = "".join(filter(str.isdigit, number))[-10:]
        if reference.value.isdigit() and len(reference.value) <= 10 and style.chance(0.8):
            reference = Identifier(reference.caption, digits)
    paid_share = 0.8 if trade in ("hotel", "food") else 0.14
    method = (
        "paid" if style.chance(paid_share) else style.usual(["transfer"] * 6 + ["direct_debit"])
    )
    reasons = {"exempt": 5, "reverse_charge": 3, "intra_community": 1, "export": 1}
    category = style.weighted(reasons) if style.chance(country.untaxed) else ""
    return Sale(
        country=country,
        trade=trade,
        seller=seller,
        buyer=buyer,
        credit=credit,
        number=number,
        order_id=numbering.fill(luck, patterns["order"], issued),
        customer_number=numbering.fill(style, patterns["other"], date(2018, 1, 1)),
        original_invoice=numbering.fill(luck, patterns["number"], issued),
        reference=reference,
        issue_date=issued,
        due_date=issued + timedelta(style.choice((0, 7, 10, 14, 14, 15, 21, 30, 30, 30, 45, 60))),
        delivery_date=issued - timedelta(luck.choice((0, 0, 0, luck.randint(-3, 30)))),
        payment_method=method,
        category=category,
        sums=_sums(style, luck, country, trade, not category, method == "paid"),
    )
