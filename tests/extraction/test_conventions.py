import pytest

from extraction.conventions import Conventions, infer_conventions
from extraction.document import Box, Document, Page, Word


def conventions_of(*texts):
    """Of a page with these lines."""
    lines = tuple(
        tuple(
            Word(text, 40 * column, 15 * row, 40 * column + 35, 15 * row + 10, Box(0, 0, 1, 1))
            for column, text in enumerate(line.split())
        )
        for row, line in enumerate(texts)
    )
    return infer_conventions(Document((Page(1, 595, 842, lines, "text"),)))


def test_an_empty_document_decides_nothing():
    assert infer_conventions(Document(())) == Conventions()


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("1.544 and 27,80", ","),
        ("1.544 and 27.80", "."),
        ("1.544", None),
        ("1.544 on 12.03.2026 and 14.03.26", None),
        ("12.03.2026 13.03.2026 14.03.2026 27,80", ","),
        ("1.250.000 Ft", ","),
        ("27,80 and 27.80", None),
    ],
)
def test_the_decimal_mark_comes_from_the_other_amounts(text, mark):
    assert conventions_of(text).decimal_mark == mark


@pytest.mark.parametrize(
    ("clue", "day_first"),
    [
        ("Due 18/03/2026", True),
        ("Due 04/17/2026", False),
        ("Paid on April 3, 2026", False),
        ("Paid on 4 March 2026", True),
        ("(dd/mm/yyyy)", True),
        ("Austin, TX 78701", False),
        ("Bristol BS1 4DJ", True),
        ("Austin, TX 78701 Due 18/03/2026", True),
        ("Toronto ON M5V 2T6", None),
        ("Thank you", None),
    ],
)
def test_the_order_of_day_and_month(clue, day_first):
    assert conventions_of("Date: 04/03/2026", clue).day_first is day_first


@pytest.mark.parametrize(
    ("text", "country"),
    [
        ("IBAN DE89 3704 0044 0532 0130 00", "DE"),
        ("CVR 13585628", "DK"),
        ("Tel. +47 22 33 44 55", "NO"),
        ("ABN 51 824 753 556 Total $ 5.00", "AU"),
        ("post@firma.at Rechnung Betrag", "AT"),
    ],
)
def test_the_issuers_country(text, country):
    assert conventions_of(text).country == country


def test_the_buyers_address_counts_for_less():
    found = conventions_of("Bill to", "Austin, TX 78701", *["Item"] * 7, "www.shop.co.nz")
    assert found.country == "NZ"


def test_printed_currency_codes_come_most_frequent_first():
    assert conventions_of("CAD drawings 9 USD 8 EUR Total EUR 8").currencies == ("EUR", "USD")
