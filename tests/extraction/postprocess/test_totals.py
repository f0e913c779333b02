from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extraction.postprocess.tagged import decide, table, texts

TOTALS = "net_total tax_total total"


def test_arithmetic_outweighs_a_slightly_likelier_amount():
    invoice = decide(
        "Net 100.00\nVAT 25.00\nLimit 900.00\nTotal 125.00",
        {"net_total": "100.00", "tax_total": "25.00", "total": {"900.00": 0.7, "125.00": 0.4}},
    )
    assert texts(invoice, TOTALS) == ("100.00", "25.00", "125.00")
    assert [each.value for each in invoice.fields["total"].runners_up][:1] == ["900.00"]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1000, 10**8), st.sampled_from([7, 19, 25]), st.sampled_from(TOTALS.split()))
def test_a_missing_total_is_derived_from_the_other_two(cents, rate, missing):
    net = Decimal(cents).scaleb(-2)
    tax = (net * rate / 100).quantize(net)
    amounts = dict(zip(TOTALS.split(), map(str, (net, tax, net + tax)), strict=True))
    printed = {name: text for name, text in amounts.items() if name != missing}
    page = "\n".join([f"Rate {rate}%", *printed.values()])
    invoice = decide(page, {**printed, "tax_percent": f"{rate}%"})
    assert texts(invoice, TOTALS) == tuple(amounts.values())
    assert [name for name in amounts if invoice.fields[name].derived] == [missing]


def test_printed_totals_that_do_not_add_up_are_kept_and_not_confident():
    invoice = decide(
        "Net 100.00\nVAT 25.00\nTotal 135.00",
        {"net_total": "100.00", "tax_total": "25.00", "total": "135.00"},
    )
    assert texts(invoice, TOTALS) == ("100.00", "25.00", "135.00")
    assert not invoice.confident


def test_several_rates_are_summed_and_give_no_single_rate():
    invoice = decide(
        """
        19%   200.00   38.00   238.00
        7%    100.00    7.00   107.00
        Total                  345.00
        """,
        {
            "taxes.rate": "19%|7%",
            "taxes.base": "200.00|100.00",
            "taxes.amount": "38.00|7.00",
            "total": {"345.00": 0.8, "238.00": 0.6},
        },
    )
    assert texts(invoice, TOTALS + " tax_percent") == ("300.00", "45.00", "345.00", None)
    assert table(invoice.taxes, "rate base amount") == [
        ("19", "200.00", "38.00"),
        ("7", "100.00", "7.00"),
    ]


def test_the_halves_of_a_split_tax_add_up():
    invoice = decide(
        "Taxable 1000.00\nCGST 9% 90.00\nSGST 9% 90.00\nTotal 1180.00",
        {"net_total": "1000.00", "taxes.rate": "9%", "taxes.amount": "90.00", "total": "1180.00"},
    )
    assert texts(invoice, "tax_total tax_percent") == ("180.00", "18")


def test_cash_rounding_is_its_own_figure():
    invoice = decide(
        "Netto 100,30\nMoms 25,08\nAvrundning -0,38\nAtt betala 125,00",
        {"net_total": "100,30", "tax_total": "25,08", "rounding": "-0,38", "total": "125,00"},
    )
    assert texts(invoice, TOTALS + " rounding") == ("100.30", "25.08", "125.00", "-0.38")


def test_total_prepaid_and_amount_due_are_three_fields():
    invoice = decide(
        "Total 500.00\nDeposit -200.00\nDue 300.00",
        {"total": "500.00", "prepaid": "-200.00", "amount_due": "300.00"},
    )
    assert texts(invoice, "total prepaid amount_due") == ("500.00", "200.00", "300.00")


def test_nothing_due_means_paid():
    invoice = decide("Total 500.00\nDue 0.00", {"total": "500.00", "amount_due": "0.00"})
    assert invoice.text("payment_method") == "paid"


def test_a_discount_is_negative_however_it_is_printed():
    invoice = decide(
        "Subtotal 100.00\nDiscount 10.00\nFreight 4.00\nTotal 94.00",
        {
            "subtotal": "100.00",
            "charges.amount": "10.00|4.00",
            "charges.description": "Discount|Freight",
            "discount": "10.00",
            "total": "94.00",
        },
    )
    assert table(invoice.charges, "description amount") == [
        ("Discount", "-10.00"),
        ("Freight", "4.00"),
    ]
    assert invoice.text("net_total") == "94.00"


@pytest.mark.parametrize(
    ("line", "total"), [("-12.00", "-12.00"), ("(12.00)", "(12.00)"), ("-€ 12.00", "12.00")]
)
def test_a_negative_total_is_a_credit_note(line, total):
    invoice = decide(f"Total {line}", {"total": total})
    assert texts(invoice, "document_type total") == ("credit_note", "12.00")


def test_an_amount_with_spaced_thousands_is_whole_without_its_currency():
    invoice = decide("Celkem 19 924,17 Kč\nLimit 500,00", {"total": {"924,17": 0.9, "500,00": 0.4}})
    assert invoice.text("total") == "19924.17"
    invoice = decide("Celkem 19 924,17 Kč", {"total": "19 924,17"})
    assert invoice.fields["total"].confidence > 0.95


def test_a_count_of_pieces_is_not_taken_for_the_tax():
    invoice = decide("Pieces 66   Total 1075.70", {"tax_total": {"66": 0.8}, "total": "1075.70"})
    assert texts(invoice, TOTALS) == ("1075.70", None, "1075.70")


def test_tax_rows_are_those_that_add_up_to_the_tax_at_the_rate_that_fits():
    invoice = decide(
        "23%   22%   200.00   46.00   246.00\nTotal   246.00",
        {
            "taxes.rate": "23%|22%",
            "taxes.base": "200.00",
            "taxes.amount": {"46.00": 0.99, "246.00": 0.6},
            "net_total": "200.00",
            "total": "246.00",
        },
    )
    assert table(invoice.taxes, "rate base amount") == [("23", "200.00", "46.00")]
