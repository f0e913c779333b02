"""What holds for every parser, whatever it is given."""

from hypothesis import given
from hypothesis import strategies as st

from extraction.fields import FIELDS, LISTS
from extraction.parsers import parse
from extraction.parsers.conventions import Conventions
from tests.support.seeded import seeded

ONE_OF_EACH_KIND = {each.kind: each for each in (*FIELDS.values(), *LISTS["lines"].values())}
PIECES = (
    "0|1|7|12|31|000|544|2026|.|,|'|-|/|:|(|)| |\u00a0|\n|%|€|$|kr|CR|O|l|S|DE|RF|may|ß|İ|²|٣|½"
    "|\x00|DE89370400440532013000|136695976"
)
TEXTS = st.lists(st.sampled_from(PIECES.split("|")), max_size=8).map("".join) | st.text()
CONVENTIONS = st.builds(
    Conventions,
    decimal_mark=st.sampled_from([None, ".", ","]),
    day_first=st.sampled_from([None, True, False]),
    country=st.sampled_from([None, "US", "SE", "HR", "DE"]),
    ocr=st.booleans(),
)


@seeded
@given(TEXTS, CONVENTIONS)
def test_a_reading_is_canonical_so_it_reads_as_itself(text, conventions):
    for field in ONE_OF_EACH_KIND.values():
        for reading in parse(field, text, conventions):
            assert parse(field, reading, Conventions(decimal_mark=".")) == (reading,), field.kind


@seeded
@given(TEXTS, CONVENTIONS)
def test_stray_spaces_around_a_value_change_nothing(text, conventions):
    for field in ONE_OF_EACH_KIND.values():
        padded = parse(field, f" \u00a0{text}\t ", conventions)
        assert padded == parse(field, text, conventions), field.kind
