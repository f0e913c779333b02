"""Whatever is entered, the UBL is valid, and the official rules bear out what it claims."""

from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from extraction.fields import TAX_CATEGORIES
from extraction.sums import to_cents
from extraction.ubl import conformance, to_ubl
from tests.extraction.records import invoice_with
from tests.extraction.ubl.examples import COMPLETE
from tests.support.seeded import seeded
from tests.support.ubl import assert_valid_ubl

VAT_IDS = [
    "ATU13585627", "BE0403019261", "CHE-107.787.577 IVA", "DE136695976", "DK 13585628",
    "EL094259216", "ESB58378431", "FI20774740", "FR40303265045", "GB980780684", "IT00743110157",
    "NL004495445B01", "NO995525828MVA", "NO995.525.828", "PL8567346215", "SE123456789701",
    "SE123456-789701", "12/345/67890", "IS123456",
]  # fmt: skip
RATES = st.sampled_from(["25", "12", "7.7", "0", "0.3"])
MONEY = st.decimals(-50, 5000, places=2)
ODD_NUMBERS = st.one_of(st.none(), st.decimals(-200, 200, places=3).map(str), MONEY.map(str))
DETAILS = {
    "document_type": st.just("credit_note"),
    "currency": st.sampled_from(["SEK", "JPY", "HRK", "XCG"]),
    "payment_method": st.sampled_from(["transfer", "direct_debit", "paid"]),
    "iban": st.none(),
    "original_invoice": st.just("7"),
    "payment_reference": st.just("12345"),
    "customer_number": st.just("K1"),
    "payment_terms": st.text(min_size=1).map(" ".join).filter(str.strip),
}


@st.composite
def parties(draw):
    fields = {}
    for role in ("seller", "buyer"):
        fields[f"{role}_tax_id"] = draw(st.sampled_from([*VAT_IDS, None]))
        fields[f"{role}_country"] = draw(st.sampled_from([None, None, "NL", "DK", "SE", "IT"]))
        fields[f"{role}_register_id"] = draw(st.sampled_from([None, "13585628", "HRB 1"]))
        if draw(st.booleans()):
            fields |= {f"{role}_{part}": "1" for part in ("street", "postcode", "city")}
    return fields


@st.composite
def sums(draw):
    """Figures that add up, of which a few are then left out or spoilt."""
    items = draw(st.lists(st.tuples(MONEY, RATES), min_size=1, max_size=5))
    bases = {rate: sum(amount for amount, its in items if its == rate) for _, rate in items}
    taxes = {rate: to_cents(base * Decimal(rate) / 100) for rate, base in bases.items()}
    net, tax = sum(bases.values()), sum(taxes.values())
    if draw(st.booleans()):
        items = [(to_cents(amount * (1 + Decimal(rate) / 100)), rate) for amount, rate in items]
    count = draw(st.integers(0, len(items)))
    reason = draw(st.sampled_from([None, *TAX_CATEGORIES]))

    fields = {"net_total": str(net), "tax_total": str(tax), "total": str(net + tax)}
    fields |= dict.fromkeys(
        ["tax_percent", "prepaid", "previous_balance", "rounding", "amount_due"]
    )
    lines = [
        {"description": "x", "amount": str(amount), "tax_percent": rate}
        | {"quantity": None, "unit_price": None}
        for amount, rate in items[:count]
    ]
    charges = [{"amount": str(amount)} for amount, _ in items[count:]]
    rows = [
        {"rate": rate, "base": str(base), "amount": str(taxes[rate])}
        | {"category": reason if rate == "0" else None}
        for rate, base in bases.items()
    ]
    cells = [(row, name) for row in (fields, *lines, *charges, *rows) for name in row]
    for row, name in draw(st.lists(st.sampled_from(cells), max_size=3)):
        spoilt = {
            "rate": RATES,
            "tax_percent": RATES,
            "category": st.sampled_from([*TAX_CATEGORIES]),
        }
        row[name] = draw(st.none() | spoilt.get(name, ODD_NUMBERS))
    return fields | {"lines": lines, "charges": charges, "taxes": draw(st.sampled_from([rows, []]))}


@seeded
@given(parties(), sums(), st.fixed_dictionaries({}, optional=DETAILS))
def test_every_claim_holds(parties, sums, details):
    invoice = invoice_with(**COMPLETE | parties | sums | details)
    assert assert_valid_ubl(to_ubl(invoice)) == conformance(invoice).claim
