import numpy as np
import pytest

from extraction.classifiers.registry import CLASSIFIERS, load
from extraction.tags import TAG_INDEX
from tests.support.typed_pages import typed
from training import fitting
from training.answers import AnswerKey
from training.evaluation import evaluate, log_loss
from training.examples import UNKNOWN, Sample, examples_of
from training.labelling import label
from training.systems import CannotFitError, fit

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


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_callback_cancels(name, samples):
    def cancel(share, loss):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        fit(name, samples, settings=SMALL.get(name), on_progress=cancel)


def test_fine_tuning_improves_a_copy(samples, transformer):
    before = log_loss(transformer, samples)
    tuned = fit("transformer", samples, start=transformer, settings={"epochs": 10})
    assert log_loss(tuned, samples) < before == log_loss(transformer, samples)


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
    [({"depth": 2}, "no setting 'depth'"), ({"epochs": 0.5}, "whole"), ({"pace": -1}, "0 to 1")],
)
def test_bad_settings_are_named(samples, changes, message):
    with pytest.raises(CannotFitError, match=message):
        fit("transformer", samples, settings=changes)
