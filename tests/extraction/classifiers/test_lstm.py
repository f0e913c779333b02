import numpy as np
import pytest
import torch

from extraction.classifiers.hashing import Buckets
from extraction.classifiers.lstm import Shape, Words, WordTagger, chunk
from extraction.classifiers.spans import Span
from tests.support.typed_pages import typed


def tagger(has_lstm=True, sizes=(8, 16, 8)):
    torch.manual_seed(0)
    return WordTagger(Shape(*sizes, 0.5, has_lstm), ["total"], Buckets(64, np.arange(64)))


def test_the_papers_chunking_sequence():
    labels = ["B-currency", "O", "B-total", "I-total", "O", "I-total", "O"]
    spans = list(chunk([{each: 0.9} for each in labels]))
    assert spans == [Span(0, 1, "currency", 0.9), Span(2, 4, "total", 0.9)]


def test_a_document_reads_the_same_beside_a_longer_one():
    short, long = (Words.of(typed(each)) for each in ("Total 9.00", "a b c d e f g"))
    model = tagger().eval()
    assert torch.allclose(model([short, long])[:2], model([short]), atol=1e-4)


@pytest.mark.parametrize("has_lstm", [True, False])
def test_only_the_lstm_sees_other_words_on_both_sides(has_lstm):
    model = tagger(has_lstm).eval()
    model.deviation.fill_(1000)
    plain, before, after = (
        model([Words.of(typed(each))])[1] for each in ("a b c", "e b c", "a b e")
    )
    assert (not torch.equal(plain, before)) == (not torch.equal(plain, after)) == has_lstm


def test_the_ablation_has_as_many_parameters():
    with_lstm, without = (
        sum(each.numel() for each in tagger(has_lstm, (500, 600, 400)).parameters())
        for has_lstm in (True, False)
    )
    assert without == pytest.approx(with_lstm, rel=0.001)


def test_recurrent_dropout_hides_the_same_units_at_every_step():
    model = tagger()
    model.deviation.fill_(1000)
    model([Words.of(typed("one two three four five six"))]).sum().backward()
    is_used = model.context.onward.weight_hh_l0.grad.abs().sum(dim=0) > 0
    assert 0 < is_used.sum() < len(is_used)


def test_nearest_words_go_by_the_embedding():
    model = tagger()
    total, betrag = model.buckets.rows(Words.of(typed("Total Betrag")).hashes)
    model.embedding.weight.data[betrag] = 3 * model.embedding.weight.data[total]
    assert model.nearest_words("Total", ["Phone", "Total", "Betrag", "EUR"], count=1) == ["Betrag"]
