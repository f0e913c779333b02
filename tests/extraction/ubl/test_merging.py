from dataclasses import replace

import pytest

from extraction.document import Box
from extraction.invoice import Flag, Invoice, Value
from extraction.ubl import merge
from tests.extraction.records import invoice_with
from tests.extraction.ubl.examples import example, line

BOX = Box(0.1, 0.2, 0.3, 0.4)
IBAN, OTHER_IBAN = "AT61 1904 3002 3457 3201", "DE89370400440532013000"


def seen(text, confidence=0.95, *runners_up):
    return Value(text, confidence, 2, BOX, runners_up=runners_up)


def merged(printed, **stated):
    return merge(replace(example(**stated), confident=True), invoice_with(**printed))


def test_the_xml_wins_and_takes_the_boxes_of_equal_values():
    invoice = merged(
        {
            "number": seen("2026-0043"),
            "total": seen("120.00"),
            "net_total": seen("90.00", 0.6, seen("100.00")),
            "iban": seen("at611904300234573201"),
        }
    )

    assert invoice.fields["number"] == Value("2026-0042")
    assert invoice.fields["total"] == Value("120.00", 1.0, 2, BOX)
    assert invoice.fields["net_total"].box == invoice.fields["iban"].box == BOX
    assert invoice.confident and not invoice.flags


@pytest.mark.parametrize(
    ("printed", "message"),
    [
        ({"total": "102.00"}, "The total is 120.00 in the XML, but 102.00 on the page."),
        (
            {"total": "120.00", "document_type": "credit_note"},
            "The total is 120.00 in the XML, but a credit of 120.00 on the page.",
        ),
        ({"amount_due": "20.00"}, "The amount due is 120.00 in the XML, but 20.00 on the page."),
        ({"iban": OTHER_IBAN}, f"The account is {IBAN} in the XML, but {OTHER_IBAN} on the page."),
    ],
)
def test_another_total_or_account_is_flagged_with_both_values(printed, message):
    invoice = merged(printed, amount_due="120.00")

    assert [(flag.code, flag.message) for flag in invoice.flags] == [("xml_mismatch", message)]
    assert (invoice.text("total"), invoice.text("iban")) == ("120.00", IBAN)
    assert not invoice.confident


def test_a_page_that_prints_the_rounded_total_agrees():
    assert not merged({"total": "120.50"}, rounding="0.50").flags


def test_of_several_accounts_one_that_both_list_is_taken():
    in_xml = merged({"iban": seen(OTHER_IBAN)}, iban=Value(IBAN, runners_up=(Value(OTHER_IBAN),)))
    on_page = merged({"iban": seen(OTHER_IBAN, 0.9, seen(IBAN))})

    assert (in_xml.text("iban"), in_xml.flags) == (OTHER_IBAN, ())
    assert (on_page.text("iban"), on_page.flags) == (IBAN, ())


@pytest.mark.parametrize(("account", "flags"), [("532013000", 0), ("532013999", 1), ("0", 1)])
def test_a_national_account_agrees_with_the_iban_that_holds_it(account, flags):
    assert len(merged({"iban": OTHER_IBAN}, iban=None, bank_account=account).flags) == flags


def test_only_sure_readings_fill_gaps_and_never_in_the_sums():
    invoice = merged(
        {"bic": seen("BKAUATWW"), "customer_number": seen("9", 0.5), "prepaid": seen("20.00")}
    )
    assert invoice.fields.keys() - example().fields.keys() == {"bic"}


def test_a_scored_field_from_the_page_is_only_as_confident_as_the_page():
    assert not merged({"order_id": seen("PO-1")}, order_id=None).confident


def test_the_pages_doubts_stay_unless_the_xml_settles_them():
    unread, ambiguous = Flag("page_not_read", "Page 2"), Flag("ambiguous_date", "04/03/2026")
    assert merge(example(), Invoice(flags=(unread, ambiguous))).flags == (unread,)


def test_lines_come_from_the_xml_unless_it_has_none():
    printed = {"lines": [line(seen("40.00"), description=seen("Rolls"))]}

    assert merged(printed).lines == invoice_with(**printed).lines
    first, second = merged(printed, lines=[line("60.00"), line("40.00")]).lines
    assert (first["amount"].box, second["amount"].box) == (None, BOX)
    assert second["description"] == Value("Bread")
