from dataclasses import replace

from extraction.invoice import Value
from extraction.second_reading import better_of, is_worth_reading_again
from tests.extraction.records import invoice_with


def scan(**changes):
    fields = {
        "number": "7", "issue_date": "2026-01-02", "seller_name": "Acme",
        "net_total": "100.00", "tax_total": "25.00", "total": "125.00",
    }  # fmt: skip
    return replace(invoice_with(**fields | changes), ocr=True)


def test_only_failed_checks_call_for_a_second_reading():
    assert not is_worth_reading_again(scan())
    assert is_worth_reading_again(scan(number=None))
    assert is_worth_reading_again(scan(total="725.00"))
    assert is_worth_reading_again(scan(iban="DE89370400440582013000"))
    assert not is_worth_reading_again(scan(seller_name=None))
    assert is_worth_reading_again(replace(scan(seller_name=None), ocr=False))
    assert not is_worth_reading_again(replace(scan(total="725.00"), ocr=False))


def test_totals_come_from_the_reading_that_adds_up_and_gaps_from_the_other():
    joined = better_of(scan(total="725.00"), scan(number=None))
    assert (joined.text("total"), joined.text("number")) == ("125.00", "7")


def test_readings_that_disagree_are_not_confident():
    first = scan(total="725.00", order_id=Value("PO-1", 0.9))
    assert not better_of(first, replace(scan(), confident=True)).confident
