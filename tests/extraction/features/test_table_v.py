import pytest

from extraction.features.geometry import NOBODY
from extraction.features.table_v import NUMBERS, TEXTS, tabulate, text_pattern
from tests.support.typed_pages import CHARACTER, HEIGHT, LEADING, SIZE, WIDTH, typed

PAGE = """
    10115 Berlin   Germany
    Invoice date   2 May 2016
    Bolts   3   4.50   13.50
"""


@pytest.fixture(scope="module")
def table():
    return tabulate(typed(PAGE), longest=4)


def row_of(table, text):
    return [each.text for each in table.ngrams].index(text)


def features_of(table, text):
    row = row_of(table, text)
    return dict(zip(TEXTS + NUMBERS, [*table.texts[row], *table.numbers[row]], strict=True))


@pytest.mark.parametrize(
    ("text", "pattern"),
    [("Invoice 12", "Xxxxxxx 00"), ("No.: \t A-7", "Xx?? X?0"), ("Beløb €1,5", "Xxxxx ?0?0")],
)
def test_text_patterns(text, pattern):
    assert text_pattern(text) == pattern


def test_texts(table):
    features = features_of(table, "2 May 2016")
    assert [features[name] for name in TEXTS] == ["2 May 2016", "2016", "Invoice", "0 Xxx 0000"]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("isKnownCity", ["Berlin"]),
        ("isKnownCountry", ["Germany"]),
        ("isKnownZip", ["10115"]),
        ("parsesAsDate", ["2 May 2016"]),
        ("parsesAsAmount", ["4.50", "13.50"]),
        ("parsesAsNumber", ["10115", "2", "2016", "3"]),
        ("isFactor", ["3", "4.50"]),
        ("isProduct", ["13.50"]),
    ],
)
def test_boolean_features(table, name, texts):
    column = table.numbers[:, NUMBERS.index(name)]
    assert [each.text for each, holds in zip(table.ngrams, column, strict=True) if holds] == texts


def test_positions(table):
    features = features_of(table, "2")
    expected = {
        "leftMargin": 15 * CHARACTER / WIDTH,
        "bottomMargin": (LEADING + SIZE) / HEIGHT,
        "leftMarginRelative": 3 * CHARACTER / WIDTH,
        "topMarginRelative": (LEADING - SIZE) / HEIGHT,
        "horizontalPosition": 3 / 5,
        "leftAlignment": 1,
        "lineSize": 5,
        "positionOnLine": 2 / 5,
        "lineWhiteSpace": 6 / 25,
    }
    assert {name: features[name] for name in expected} == pytest.approx(expected)


def test_neighbours_are_the_longest_ngrams_on_each_side(table):
    def around(text):
        rows = table.neighbours[row_of(table, text)]
        return [None if each == NOBODY else table.ngrams[each].text for each in rows]

    assert around("2 May 2016") == ["Invoice date", None, "Germany", "4.50"]
    assert around("Bolts") == [None, "3", "Invoice date", None]


def test_a_neighbour_is_on_the_same_page():
    table = tabulate(typed("a   b", "c   d"), longest=1)
    assert table.neighbours[:, :2].tolist() == [[NOBODY, 1], [0, NOBODY], [NOBODY, 3], [2, NOBODY]]
    assert (table.neighbours[:, 2:] == NOBODY).all()
