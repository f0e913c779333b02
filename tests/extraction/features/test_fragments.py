import numpy as np
import pytest

from extraction.features.fragments import Keywords, fragments_of
from tests.support.typed_pages import typed

KEYWORDS = Keywords({"seller": ["Seller", "Eladó"], "due_date": ["Due date"]})


@pytest.fixture
def offsets():
    texts = ["ELADO: Acme", "12345678-2-41", "Seller", "Overdue dates"]
    centres = np.array([(0.1, 0.1), (0.2, 0.3), (0.9, 0.9), (0.8, 0.7)], np.float32)
    return KEYWORDS.offsets(texts, centres)


def test_a_fragment_is_a_phrase():
    fragments = fragments_of(typed("Due date: 2 May 2016    Page 1\nAcme").tokens)
    assert [each.text for each in fragments] == ["Due date: 2 May 2016", "Page 1", "Acme"]


def test_an_offset_leads_to_the_nearest_keyword_in_any_language(offsets):
    assert offsets[1, 0] == pytest.approx([-0.1, -0.2])
    assert offsets[3, 0] == pytest.approx([0.1, 0.2])


def test_a_fragment_that_holds_the_keyword_has_offsets_of_0(offsets):
    assert offsets[[0, 2], 0].tolist() == [[0, 0], [0, 0]]


def test_an_absent_keyword_has_offsets_of_1(offsets):
    assert (offsets[:, 1] == 1).all()
