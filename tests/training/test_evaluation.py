import pytest

from extraction.invoice import Invoice
from tests.extraction.records import values
from training.answers import ABSENT, AnswerKey
from training.evaluation import Count, compare, score


@pytest.mark.parametrize(
    ("name", "answers", "given", "count"),
    [
        ("total", ("10.00",), "10", Count(1, 1, 1)),
        ("total", ("10.00",), "-10", Count(1, 1, 0)),
        ("total", ("10.00",), None, Count(1, 0, 0)),
        ("number", ("162054",), "16 2054", Count(1, 1, 1)),
        ("number", ("A-1",), "A1", Count(1, 1, 0)),
        ("seller_name", ("Acme", "Acme Ltd."), "ACME LTD", Count(1, 1, 1)),
        ("order_id", ABSENT, "7", Count(0, 1, 0)),
        ("order_id", ABSENT, None, Count()),
        ("order_id", ("7", None), "7", Count()),
        ("order_id", ("7", None), "8", Count(0, 1, 0)),
    ],
)
def test_an_answer_is_tallied(name, answers, given, count):
    invoice = Invoice(values(**{name: given}))
    assert compare(AnswerKey({name: answers}), invoice)[name] == count


def test_what_the_key_does_not_cover_is_not_scored():
    invoice = Invoice(values(total="1"), (values(amount="1"),))
    assert score([(AnswerKey({}), invoice)]).micro(["total", "lines"]) == Count()


def test_a_wrong_value_costs_precision_and_recall():
    key = AnswerKey({"number": ("1",), "total": ("5",), "issue_date": ("2016-05-02",)})
    scores = score([(key, Invoice(values(number="1", total="6"), confident=True))])
    micro = scores.micro()
    assert (micro.precision, micro.recall, micro.f1) == pytest.approx((1 / 2, 1 / 3, 2 / 5))
    assert scores.macro() == pytest.approx(1 / 3)
    assert (scores.perfect, scores.confident_wrong) == (0, 1)


def test_values_that_say_nothing_may_be_given_or_left_out():
    plain = Invoice(values(number="7", total="5.00"))
    full = Invoice(
        values(
            number="7", total="5.00", net_total="5.00", tax_total="0.00", tax_percent="0",
            amount_due="5.00", payment_reference="7",
        )
    )  # fmt: skip
    scores = score([(AnswerKey.of(plain), full), (AnswerKey.of(full), plain)])
    assert scores.micro() == Count(4, 4, 4)


def test_rows_are_paired_whatever_their_order():
    bolt, nut = values(description="Bolt M8", amount="3"), values(description="Nut", amount="4")
    given = (nut, values(description="X-17 Bolt M8 zinc", amount="5"), values(amount="9"))
    key = AnswerKey.of(Invoice(lines=(bolt, nut)))
    assert compare(key, Invoice(lines=given))["lines"] == Count(4, 5, 3)


def test_a_credit_notes_lines_may_have_either_sign():
    wanted = Invoice(values(document_type="credit_note"), (values(quantity="-1", amount="3"),))
    given = Invoice(lines=(values(quantity="1", amount="3"),))
    assert compare(AnswerKey.of(wanted), given)["lines"] == Count(2, 2, 2)
