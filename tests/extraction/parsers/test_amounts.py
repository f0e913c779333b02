from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from extraction.parsers.amounts import parse_amount, parse_percent, parse_quantity
from extraction.parsers.conventions import Conventions
from tests.support.seeded import seeded

OCR = Conventions(ocr=True)
LOCALES = (
    "en_US en_IN de_DE de_CH de_AT fr_FR fr_CH nl_NL sv_SE nb_NO da_DK fi_FI pl_PL pt_BR es_ES"
)


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("27,80", "27.80"),
        ("1.544,00", "1544.00"),
        ("1,544.00", "1544.00"),
        ("1 544,00", "1544.00"),
        ("1\u00a0544,00", "1544.00"),
        ("1\u202f544,00", "1544.00"),
        ("1\u2009544,00", "1544.00"),
        ("42'987.56", "42987.56"),
        ("42’987.56", "42987.56"),
        ("1,23,456.00", "123456.00"),
        ("1.234.567", "1234567.00"),
        ("100,-", "100.00"),
        ("100.–", "100.00"),
        ("1.544,-", "1544.00"),
        ("500:-", "500.00"),
        ("Rs. 1,500/-", "1500.00"),
        ("0,125", "0.125"),
        ("0.0457", "0.0457"),
        (".50", "0.50"),
        ("12€50", "12.50"),
        ("€ 99", "99.00"),
        ("kr.100,00", "100.00"),
        ("US$1,200.5", "1200.50"),
        ("1.234,50 EUR", "1234.50"),
        ("  \t1.234,50\u200b\n", "1234.50"),
        ("-0.00", "0.00"),
        ("12.00 DR", "12.00"),
    ],
)
def test_amounts_as_they_are_printed_and_typed(text, amount):
    assert parse_amount(text) == (amount,)


@pytest.mark.parametrize(
    "text",
    [
        "-12.00", "12.00-", "(12.00)", "12.00 CR", "−12,00", "–12,00", "- 12.00", "-$12.00",
        "$-12.00", "($12.00)", "€ 12,00-", "-12,-",
    ],
)  # fmt: skip
def test_negative_amounts(text):
    assert parse_amount(text) == ("-12.00",)


@pytest.mark.parametrize(
    "text",
    ["", "total", "12.03.2026", "19%", "1,2,3", "12 kg", "10-20", "1e5", "NaN", "9" * 20, "007123"],
)
def test_other_text_is_no_amount(text):
    assert parse_amount(text) == ()


def test_one_mark_before_three_digits_is_decided_by_the_document():
    assert parse_amount("1.544", Conventions(decimal_mark=",")) == ("1544.00",)
    assert parse_amount("1.544", Conventions(decimal_mark=".")) == ("1.544",)
    assert parse_amount("1.544") == ("1544.00", "1.544")


def test_an_amount_that_is_clear_by_itself_ignores_the_documents_mark():
    assert parse_amount("1,544.00", Conventions(decimal_mark=",")) == ("1544.00",)


@pytest.mark.parametrize("text", ["100,0o", "l00.00", "1OO.OO", "100, 00"])
def test_misread_digits_are_mended_only_after_ocr(text):
    assert parse_amount(text, OCR) == ("100.00",)
    assert parse_amount(text) == ()


@seeded
@given(
    st.decimals(-(10**9), 10**9, places=2),
    st.sampled_from(LOCALES.split()),
    st.sampled_from(["EUR", "USD", "GBP", "CHF", "SEK", "PLN", "INR"]),
    st.sampled_from(["standard", "accounting"]),
)
def test_what_a_locale_prints_is_read_back(amount, locale, currency, style):
    text = format_currency(amount, currency, locale=locale, format_type=style)
    assert list(map(Decimal, parse_amount(text))) == [amount]


@pytest.mark.parametrize(
    ("text", "quantity"),
    [("2", "2"), ("10,00", "10"), ("2,5 h", "2.5"), ("3x", "3"), ("-1 Stk.", "-1"), ("0.00", "0")],
)
def test_quantities(text, quantity):
    assert parse_quantity(text) == (quantity,)


@pytest.mark.parametrize(
    ("text", "rate"),
    [("19%", "19"), ("7,70 %", "7.7"), ("(20%)", "20"), ("@ 9.975%", "9.975"), ("0", "0")],
)
def test_rates_whatever_the_documents_mark(text, rate):
    assert parse_percent(text, Conventions(decimal_mark=",")) == (rate,)


def test_money_is_neither_a_quantity_nor_a_rate():
    assert parse_quantity("€ 5") == parse_percent("€ 5") == parse_percent("250") == ()
