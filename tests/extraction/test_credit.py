from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.credit import as_credit_note_if_negative, reverse_signs
from extraction.document import Box
from extraction.invoice import Value
from tests.extraction.records import invoice_with, plain
from tests.support.seeded import seeded


def test_a_negative_total_makes_a_credit_note_with_every_amount_reversed():
    credit_note = as_credit_note_if_negative(
        invoice_with(
            document_type="invoice",
            net_total="-100.00",
            tax_percent="19",
            total="-119.00",
            rounding="0.00",
            taxes=[{"rate": "19", "base": "-100.00", "amount": "-19.00"}],
            charges=[{"amount": "5.00"}],
        )
    )

    assert plain(credit_note.fields) == {
        "document_type": "credit_note",
        "net_total": "100.00",
        "tax_percent": "19",
        "total": "119.00",
        "rounding": "0.00",
    }
    assert credit_note.fields["document_type"].derived
    assert plain(credit_note.taxes[0]) == {"rate": "19", "base": "100.00", "amount": "19.00"}
    assert plain(credit_note.charges[0]) == {"amount": "-5.00"}


@pytest.mark.parametrize("total", ["119.00", "-119.00"])
def test_a_credit_note_means_the_same_with_either_sign(total):
    assert as_credit_note_if_negative(
        invoice_with(document_type="credit_note", total=total)
    ) == invoice_with(document_type="credit_note", total="119.00")


@pytest.mark.parametrize(
    "fields", [{}, {"total": "0.00"}, {"total": "5.00", "amount_due": "-9.00"}]
)
def test_other_invoices_stay_as_they_are(fields):
    assert as_credit_note_if_negative(invoice_with(**fields)) == invoice_with(**fields)


def test_a_reversed_value_keeps_its_box_and_its_runners_up_follow():
    box = Box(0.1, 0.2, 0.3, 0.4)
    invoice = invoice_with(total=Value("-5.00", 0.8, 1, box, runners_up=(Value("-4.00"),)))

    assert reverse_signs(invoice).fields["total"] == Value(
        "5.00", 0.8, 1, box, runners_up=(Value("4.00"),)
    )


@seeded
@given(st.integers(-50, 50), st.decimals(-900, 900, places=2))
def test_a_reversed_line_still_multiplies_to_its_amount(quantity, price):
    line = {"quantity": str(quantity), "unit_price": str(price), "amount": str(quantity * price)}

    [cells] = reverse_signs(invoice_with(lines=[line])).lines

    found = {name: Decimal(text) for name, text in plain(cells).items()}
    assert found["quantity"] * found["unit_price"] == found["amount"] == -quantity * price
    assert found["unit_price"] >= 0
