import pytest

from extraction.invoice import Invoice, Value
from training.answers import AnswerKey
from training.retraining.credibility import Accepted, doubt
from training.retraining.verdict import Exam, Result, Results, judge, least_sureness

KEY = AnswerKey({"number": ("1",)})


def reading(number, confidence=0.99):
    return KEY, Invoice({"number": Value(number, confidence)}, confident=True)


def result(wrong, loss=1.0):
    """Of 200 invoices."""
    return Result([reading("2")] * wrong + [reading("1")] * (200 - wrong), loss)


@pytest.mark.parametrize(
    ("holdout", "generated", "promoted"),
    [
        (result(9, loss=5), result(10), True),
        (result(10, loss=0.9), result(10), True),
        (result(10), result(0), False),
        (result(11, loss=0.1), result(0), False),
        (result(0), result(12), True),
        (result(0), result(13), False),
    ],
)
def test_it_must_gain_on_the_holdout_and_lose_little_on_generated(holdout, generated, promoted):
    assert judge(Results(holdout, generated), Results(result(10), result(10)))[0] == promoted


def test_values_that_overrule_most_confident_readings_are_doubted():
    def accepted(wrong):
        return [Accepted(Exam(None, key), read) for key, read in result(wrong).readings]

    assert doubt(accepted(wrong=20)) == ""
    assert "overrule 150 of the 200" in doubt(accepted(wrong=150))


def test_columns_that_were_mixed_up_are_doubted_and_short_names_are_not():
    def booked(seller, buyer):
        key = AnswerKey({"seller_name": (seller,), "buyer_name": (buyer,)})
        names = {"seller_name": Value("Nord GmbH", 0.99), "buyer_name": Value("Harbour Ltd", 0.99)}
        return [Accepted(Exam(None, key), Invoice(names))] * 10

    assert doubt(booked("Nord", "Harbour")) == ""
    assert "“Sender: name” holds what" in doubt(booked("Harbour Ltd", "Nord GmbH"))


def test_the_bar_for_confident_rises_above_more_mistakes_than_before():
    def bar(*others, wrong_before=0):
        holdout = Result([reading("1", 0.99)] * 20 + list(others), 0)
        before = [result(wrong_before).scores, result(0).scores]
        return least_sureness(Results(holdout, result(0)), before)

    assert bar(reading("1", 0.8)) == 0
    assert bar(reading("2", 0.9), reading("1", 0.8)) == 0.99
    assert bar(reading("2", 0.99)) > 1
    assert bar(reading("2", 0.99), wrong_before=10) == 0
    assert bar(*[reading("2", 0.9)] * 5, wrong_before=100) == 0.99
