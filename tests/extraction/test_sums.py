from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.sums import check_sums, plain_amount, to_cents
from tests.extraction.records import invoice_with
from tests.support.seeded import seeded

TOTALS = {"net_total": "100.00", "tax_total": "19.00", "total": "119.00"}
TWO_RATES = [
    {"rate": "25", "base": "60.00", "amount": "15.00"},
    {"rate": "10", "base": "40.00", "amount": "4.00"},
]


def mismatches(**changes):
    return check_sums(invoice_with(**TOTALS | changes))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"tax_percent": "19"},
        {"net_total": None},
        {"taxes": TWO_RATES, "tax_percent": "25"},
        {"total": "119.01"},
        {"total": "119.50", "rounding": "0.50"},
        {"amount_due": "119.50", "rounding": "0.50"},
        {"prepaid": "50.00", "previous_balance": "10.00", "amount_due": "79.00"},
        {"prepaid": "200.00", "amount_due": "-81.00"},
        {"amount_due": "0.00"},
        {"lines": [{"amount": "59.50"}] * 2},
        {"lines": [{"amount": "33.33"}] * 3},
        {"lines": [{"amount": "110.00"}], "charges": [{"amount": "-10.00"}]},
        {"charges": [{"amount": "-10.00"}, {"amount": "20.00"}], "lines": [{"amount": "90.00"}]}
        | {"tax_total": "15.20", "total": "115.20"},
        {"lines": [{"quantity": "300", "unit_price": "0.33", "amount": "100.00"}]},
        {"lines": [{"description": "A heading"}, {"amount": "100.00"}]},
    ],
    ids=str,
)
def test_the_ways_in_which_correct_invoices_add_up(changes):
    assert mismatches(**changes) == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"total": "191.00"}, "100.00 plus 19.00 tax is 119.00, but the total is 191.00."),
        ({"tax_percent": "7"}, "7% of 100.00 is 7.00, but the tax is 19.00."),
        ({"taxes": [{"amount": "15.00"}]}, "The taxes add up to 15.00, but the tax is 19.00."),
        (
            {"lines": [{"amount": "90.00"}]},
            "The lines add up to 90.00, but the total excl. tax is 100.00.",
        ),
        (
            {"prepaid": "19.00", "amount_due": "119.00"},
            "The total, less prepaid, plus the previous balance is 100.00, "
            "but the amount due is 119.00.",
        ),
    ],
)
def test_a_wrong_sum_is_named_with_its_figures(changes, message):
    assert [(each.message, each.hint) for each in mismatches(**changes)] == [(message, False)]


def test_a_wrong_tax_row_points_at_its_cells():
    [mismatch] = mismatches(taxes=[TWO_RATES[0], TWO_RATES[1] | {"rate": "12"}])
    assert mismatch.fields == ("taxes.1.base", "taxes.1.rate", "taxes.1.amount")


@pytest.mark.parametrize(
    "changes",
    [
        {"currency": "CHF", "tax_total": "19.02"},
        {"currency": "SEK", "tax_total": "19.40"},
        {"amount_due": "100.00"},
        {"net_total": "95.00", "charges": [{"amount": "5.00"}]},
        {"lines": [{"quantity": "2", "unit_price": "55.00", "amount": "100.00"}]},
    ],
    ids=str,
)
def test_differences_that_correct_invoices_often_have_are_only_hints(changes):
    assert [each.hint for each in mismatches(**changes)] == [True]


@seeded
@given(
    st.lists(st.tuples(st.integers(1, 500), st.decimals("0.01", 900, places=4)), min_size=1),
    st.sampled_from(["0", "7.7", "19", "25"]),
    st.booleans(),
)
def test_rounding_is_allowed_but_a_slip_of_ten_is_not(items, rate, taxed_by_line):
    amounts = [to_cents(quantity * price) for quantity, price in items]
    bases = amounts if taxed_by_line else [sum(amounts)]
    net, tax = sum(amounts), sum(to_cents(base * Decimal(rate) / 100) for base in bases)
    totals = {"net_total": net, "tax_total": tax, "total": net + tax}
    lines = [
        {"quantity": str(quantity), "unit_price": str(to_cents(price)), "amount": str(amount)}
        for (quantity, price), amount in zip(items, amounts, strict=True)
    ]

    def check(totals):
        texts = {name: str(amount) for name, amount in totals.items()}
        return mismatches(**texts, tax_percent=rate, lines=lines)

    assert check(totals) == []
    for name in totals:
        assert any(not each.hint for each in check(totals | {name: totals[name] + 10}))


@pytest.mark.parametrize(
    ("amount", "text"), [("1E+3", "1000.00"), ("0.12500", "0.125"), ("-0", "0.00"), ("2.5", "2.50")]
)
def test_plain_amounts(amount, text):
    assert plain_amount(Decimal(amount)) == text
