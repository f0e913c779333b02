"""Currencies, countries and choices."""

import pytest

from extraction.fields import FIELDS
from extraction.parsers import parse
from extraction.parsers.conventions import Conventions
from extraction.parsers.countries import parse_country
from extraction.parsers.currencies import parse_currency


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("EUR", "EUR"), ("eur", "EUR"), ("€", "EUR"), ("12,50€", "EUR"), ("(Euro)", "EUR"),
        ("£1,200.00", "GBP"), ("Kč", "CZK"), ("zl", "PLN"), ("CA$", "CAD"), ("USD $", "USD"),
    ],
)  # fmt: skip
def test_currencies(text, code):
    assert parse_currency(text) == (code,)


@pytest.mark.parametrize("text", ["all", "Top", "try", "km", "XYZ", "12.50"])
def test_words_are_no_currencies(text):
    assert parse_currency(text) == ()


def test_a_shared_sign_is_decided_by_a_printed_code_and_then_by_the_country():
    assert parse_currency("$", Conventions(country="CA", currencies=("USD",))) == ("USD",)
    assert parse_currency("$", Conventions(country="CA")) == ("CAD",)
    assert parse_currency("kr.", Conventions(country="NO")) == ("NOK",)
    assert len(parse_currency("kr.")) > 1


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("dk", "DK"), ("Danmark", "DK"), ("ALLEMAGNE", "DE"), ("Österreich", "AT"),
        ("Osterreich", "AT"), ("The Netherlands", "NL"), ("U.S.A.", "US"), ("UK", "GB"),
    ],
)  # fmt: skip
def test_countries(text, code):
    assert parse_country(text) == (code,)


def test_a_city_is_no_country():
    assert parse_country("Berlin") == ()


@pytest.mark.parametrize("text", ["credit_note", " Credit  Note "])
def test_a_choice_is_known_by_its_value_or_its_caption(text):
    assert parse(FIELDS["document_type"], text) == ("credit_note",)
