import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import features
from extraction.features.arithmetic import relations
from extraction.features.ngrams import ngrams_at
from extraction.features.spelling import text_pattern
from extraction.features.tokens import text_of
from tests.support.typed_pages import typed


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Nr.4711", ["Nr.", "4711"]),
        ("Date:12.03.2026", ["Date:", "12.03.2026"]),
        ("4711/12.03.2026", ["4711", "/", "12.03.2026"]),
        ("01.03.2026-31.03.2026", ["01.03.2026", "-", "31.03.2026"]),
        ("Total100.00", ["Total", "100.00"]),
        ("VAT(19%)", ["VAT", "(19%)"]),
        ("IVA21%", ["IVA", "21%"]),
        ("USt-IdNr.DE123456789", ["USt-IdNr.", "DE123456789"]),
        ("$1,234.50", ["$1,234.50"]),
        ("INV-2026/001", ["INV-2026/001"]),
        ("12:30", ["12:30"]),
    ],
)
def test_a_caption_is_parted_from_the_value_glued_to_it(word, parts):
    assert [token.text for token in typed(word).tokens] == parts


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.text("aZé09.,:/-#%(€º|", min_size=1, max_size=14), min_size=1, max_size=8))
def test_any_words_give_finite_features_and_keep_their_text(words):
    described = typed(" ".join(words))
    assert text_of(described.tokens) == " ".join(words)
    (window,) = described.windows
    assert window.numbers.shape == (len(described.tokens), features.WIDTH)
    assert np.isfinite(window.numbers).all()


def test_ngrams_have_up_to_four_words_and_stay_in_their_column():
    tokens = typed("a b c d e    f").tokens
    assert [each.text for each in ngrams_at(tokens, 0)] == ["a b c d", "a b c", "a b", "a"]
    assert [each.text for each in ngrams_at(tokens, 3)] == ["d e", "d"]


def test_dates_and_numbers_are_found_over_several_words():
    figures = typed("Fecha 2 de mayo de 2016    Total 1 234,50    IVA 21 %").figures
    assert list(figures.dates.values()) == ["2016-05-02"]
    assert [(each.value, each.is_percent) for each in figures.numbers] == [
        (1234.5, False),
        (21, True),
    ]


def test_text_pattern():
    assert text_pattern("Inv-20b") == "Xxx-00x"


def test_arithmetic_between_numbers_is_noticed():
    page = typed("""
        Bolts   3    20.00    60.00
        Nuts    4    10.00    40.00
        Net                  100.00
        VAT 25%               25.00
        Total                125.00
    """)
    found = {(each.value, name) for each, name in relations(page.figures.numbers, page.tokens)}
    assert found >= {
        (3, "first_factor"), (20, "second_factor"), (60, "product"), (100, "column_sum"),
        (100, "taxed"), (25, "tax"), (25, "rate"), (125, "with_tax"), (125, "sum"),
    }  # fmt: skip


def test_a_very_full_page_is_read_in_windows_that_cover_it():
    described = typed("\n".join(["word " * 20] * 100), "", "last page")
    assert [(each.start, each.end) for each in described.windows] == [
        (0, 666), (666, 1333), (1333, 2000), (2000, 2002),
    ]  # fmt: skip
