import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from extraction.classifiers.forest import Forest
from extraction.classifiers.fragments import Sorter
from extraction.classifiers.registry import CLASSIFIERS, load
from extraction.features.fragments import Keywords
from extraction.features.ngrams import LONGEST
from extraction.features.table_v import tabulate
from extraction.tags import TAG_INDEX
from tests.support.typed_pages import typed
from training import fitting
from training.answers import AnswerKey
from training.evaluation import Count, evaluate
from training.examples import OUTSIDE, UNKNOWN, Sample, examples_of
from training.labelling import label
from training.systems import CannotFitError, fit
from training.systems.forest import as_arrays
from training.systems.logistic import ngram_labels

TINY_TAGGER = {
    "embedding": 16,
    "dense": 32,
    "recurrent": 16,
    "epochs": 15,
    "rate": 0.01,
    "dropout": 0.1,
}
SMALL = {
    "transformer": {"epochs": 40},
    "lstm": TINY_TAGGER,
    "feedforward": TINY_TAGGER,
    "random-forest": {"trees": 10},
    "xgboost": {"trees": 10},
}
CAPTIONS = {"number": "Invoice number", "order_id": "Purchase order", "total": "Total"}


def case(seed):
    """Only the captions tell the two numbers apart, and the two amounts."""
    random = np.random.default_rng(seed)
    number, order, total, fee = map(str, random.integers(1000, 9999, 4))
    wanted = {"number": number, "order_id": order, "total": f"{total}.50"}
    rows = [f"{CAPTIONS[name]:20}{value}" for name, value in wanted.items()]
    page = "\n".join(random.permutation([*rows, f"{'Shipping':20}{fee}.50"]))
    return typed(page), AnswerKey({name: (value,) for name, value in wanted.items()})


@pytest.fixture(scope="module")
def samples():
    return [label(*case(seed)) for seed in range(40)]


@pytest.fixture(scope="module")
def transformer(samples):
    return fit("transformer", samples, settings={"epochs": 2})


@pytest.mark.parametrize("name", [each for each in CLASSIFIERS if each != "feedforward"])
def test_a_saved_model_reads_new_invoices(name, samples, tmp_path):
    shares = []
    model = fit(
        name, samples[:34], samples[34:], settings=SMALL.get(name),
        on_progress=lambda share, loss: shares.append(share),
    )  # fmt: skip
    model.save(tmp_path / "model")
    served = load(name, tmp_path / "model")
    assert evaluate(served, map(case, range(100, 110))).micro().f1 > 0.9
    assert shares == sorted(shares) and shares[0] < shares[-1] == 1
    assert served.classify(typed("")).inside.shape[0] == 0
    assert served.classify(samples[0].features).inside[:, TAG_INDEX["iban"]].max() < 0.02


def test_the_ablation_serves_as_it_was_fitted(samples, tmp_path):
    model = fit("feedforward", samples[:8], settings=TINY_TAGGER | {"dropout": 0})
    model.save(tmp_path / "model")
    fitted, served = (
        each.classify(samples[0].features).inside
        for each in (model, load("feedforward", tmp_path / "model"))
    )
    assert fitted.any() and np.array_equal(fitted, served)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_callback_cancels(name, samples):
    def cancel(share, loss):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        fit(name, samples, settings=SMALL.get(name), on_progress=cancel)


def test_unknown_labels_teach_nothing(samples, transformer):
    sample = samples[0]
    examples = examples_of(sample.features, np.full_like(sample.labels, UNKNOWN))
    assert fitting.loss(transformer, examples).item() == 0


def test_samples_without_a_found_value_are_refused(samples):
    blank = Sample(samples[0].features, np.zeros_like(samples[0].labels))
    with pytest.raises(CannotFitError, match="nothing to learn"):
        fit("transformer", [blank])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"depth": 2}, "no setting 'depth'"),
        ({"epochs": 0.5}, "whole"),
        ({"buckets": 2**32}, "from 1 to"),
        ({"rate": 0}, "above 0"),
        ({"dropout": -1}, "above 0"),
    ],
)
def test_bad_settings_are_named(samples, changes, message):
    with pytest.raises(CannotFitError, match=message):
        fit("lstm", samples, settings=changes)


def test_an_ngram_is_positive_only_as_a_whole_value_or_a_longest_part():
    key = AnswerKey({"number": ("162054",), "seller_name": ("A B C D E",)})
    sample = label(typed("No 16 2054\nA B C D E"), key)
    ngrams = tabulate(sample.features, LONGEST).ngrams
    labels = ngram_labels(sample, ngrams)

    def positive(tag):
        return [ngrams[at].text for at in np.flatnonzero(labels[:, TAG_INDEX[tag]] > OUTSIDE)]

    assert positive("number") == ["16 2054"]
    assert positive("seller_name") == ["A B C D", "B C D E"]
    assert (labels[:, TAG_INDEX["total"]] == UNKNOWN).all()


def test_a_forests_arrays_predict_what_scikit_learn_does():
    random = np.random.default_rng(0)
    rows, targets = random.random((300, 5), np.float32), random.integers(3, size=300)
    fitted = RandomForestClassifier(5, random_state=0).fit(rows[:200], targets[:200])
    forest = Forest(Keywords({}), [Sorter([], as_arrays(fitted.estimators_))])
    assert forest.predict(0, rows) == pytest.approx(fitted.predict_proba(rows), abs=0.001)


def test_trees_take_the_value_out_of_a_fragment_with_its_caption():
    def inline(seed):
        number, total = f"A-{700 + seed}", f"{50 + seed}.00"
        page = f"Seller: Acme Ltd\nInvoice no. {number} of 02.05.2016\nTotal with 19% {total} EUR"
        wanted = {"seller_name": "Acme Ltd", "number": number, "issue_date": "2016-05-02",
                  "total": total, "tax_percent": "19", "currency": "EUR"}  # fmt: skip
        return typed(page), AnswerKey({name: (value,) for name, value in wanted.items()})

    model = fit("decision-tree", [label(*inline(seed)) for seed in range(3)])
    assert evaluate(model, [inline(9)]).micro() == Count(6, 6, 6)


def test_the_lstm_does_not_train_on_long_invoices(samples):
    with pytest.raises(CannotFitError, match="more than 5 words"):
        fit("lstm", samples, settings={"most_words": 5})


def test_the_lstm_stops_when_validation_no_longer_improves(samples):
    wrong = [label(each.features, AnswerKey({"number": ("Shipping",)})) for each in samples[:3]]
    shares = []
    changes = TINY_TAGGER | {"epochs": 100, "patience": 2}
    fit("lstm", samples[:8], wrong, settings=changes, on_progress=lambda at, _: shares.append(at))
    assert 0.02 < shares[-2] < 0.5
