"""End-to-end precision, recall and F1 as MUC-5 defines them, without partial matches."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from itertools import product
from statistics import fmean

import numpy as np

from extraction.classifiers import Classifier
from extraction.features import Features
from extraction.features.geometry import Floats
from extraction.fields import CLOUDSCAN_FIELDS, FIELDS, LISTS, Field
from extraction.invoice import Invoice, Values
from extraction.parsers.text import plain_dashes
from extraction.postprocess import postprocess
from training.answers import ABSENT, AnswerKey, Answers, Row
from training.examples import OUTSIDE, UNKNOWN, Labels

# The fields that Szegedi et al. report on.
SZEGEDI_FIELDS = (
    "number", "issue_date", "delivery_date", "due_date", "seller_tax_id", "buyer_tax_id", "total",
)  # fmt: skip
_OTHER_FIELDS = ("seller_name", "buyer_name", "iban", "payment_reference", "amount_due")
HEADER_FIELDS = tuple(dict.fromkeys(CLOUDSCAN_FIELDS + SZEGEDI_FIELDS + _OTHER_FIELDS))
LINE_COLUMNS = ("description", "quantity", "unit_price", "amount")

# A description is right if it has the wanted words, after an article code of this length at most.
_LONGEST_CODE = 24
_LEAST_PROBABILITY = 1e-6


@dataclass(frozen=True)
class Count:
    """MUC-5's tallies: answers in the key, answers given, and those that agree."""

    possible: int = 0
    actual: int = 0
    correct: int = 0

    def __add__(self, other: "Count") -> "Count":
        return Count(
            self.possible + other.possible, self.actual + other.actual, self.correct + other.correct
        )

    @property
    def precision(self) -> float:
        return self.correct / max(self.actual, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.possible, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.possible + self.actual, 1)

    @property
    def is_flawless(self) -> bool:
        return self.possible == self.actual == self.correct

    def to_json(self) -> dict[str, float]:
        shares = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return {"possible": self.possible} | {name: round(each, 4) for name, each in shares.items()}


@dataclass(frozen=True)
class Scores:
    # For each of `HEADER_FIELDS`, "document_type" and "lines".
    counts: dict[str, Count]
    documents: int
    # Documents whose type and eight CloudScan fields are all right.
    perfect: int
    confident: int
    confident_wrong: int

    def micro(self, names: Iterable[str] = HEADER_FIELDS) -> Count:
        return sum((self.counts[name] for name in names), Count())

    def macro(self, names: Iterable[str] = HEADER_FIELDS) -> float:
        return macro_f1(self.counts[name] for name in names)

    def to_json(self) -> dict[str, object]:
        figures = {
            "cloudscan8": self.micro(CLOUDSCAN_FIELDS).f1,
            "cloudscan8_macro": self.macro(CLOUDSCAN_FIELDS),
            "szegedi7": self.macro(SZEGEDI_FIELDS),
            "header": self.micro().f1,
            "header_macro": self.macro(),
            "lines": self.counts["lines"].f1,
            "perfect": self.perfect / max(self.documents, 1),
            "confident": self.confident / max(self.documents, 1),
        }
        micro = {"micro_cloudscan8": self.micro(CLOUDSCAN_FIELDS), "micro_header": self.micro()}
        return {
            "documents": self.documents,
            **{name: round(each, 4) for name, each in figures.items()},
            "confident_wrong": self.confident_wrong,
            "fields": {name: count.to_json() for name, count in (self.counts | micro).items()},
        }


def macro_f1(counts: Iterable[Count]) -> float:
    """A field that is neither wanted nor given anywhere has no F1, and is left out."""
    return fmean([each.f1 for each in counts if each.possible or each.actual] or [0])


def evaluate(classifier: Classifier, cases: Iterable[tuple[Features, AnswerKey]]) -> Scores:
    return score((key, postprocess(each, classifier.classify(each))) for each, key in cases)


def score(results: Iterable[tuple[AnswerKey, Invoice]]) -> Scores:
    totals = dict.fromkeys((*HEADER_FIELDS, "document_type", "lines"), Count())
    documents = perfect = confident = confident_wrong = 0
    for key, invoice in results:
        counts = compare(key, invoice)
        for name, count in counts.items():
            totals[name] += count
        is_perfect = all(counts[name].is_flawless for name in ("document_type", *CLOUDSCAN_FIELDS))
        documents += 1
        perfect += is_perfect
        confident += invoice.confident
        confident_wrong += invoice.confident and not is_perfect
    return Scores(totals, documents, perfect, confident, confident_wrong)


def compare(key: AnswerKey, invoice: Invoice) -> dict[str, Count]:
    """One document's tallies by field. What the key does not cover counts for nothing."""
    counts: dict[str, Count] = defaultdict(Count)
    for name in (*HEADER_FIELDS, "document_type"):
        if name in key.fields:
            counts[name] = _judge(FIELDS[name], key.fields[name], invoice.text(name))
    if "lines" in key.lists:
        wanted, given = key.lists["lines"], invoice.lines
        if key.is_credit_note:
            wanted, given = tuple(map(_unsigned_row, wanted)), tuple(map(_unsigned_values, given))
        counts["lines"] = _judge_lines(wanted, given)
    return counts


def _judge(field: Field, answers: Answers, given: str | None) -> Count:
    is_right = any(given and each is not None and _agree(field, each, given) for each in answers)
    if None in answers:
        # An optional answer earns nothing.
        return Count(actual=int(bool(given) and not is_right))
    return Count(1, int(bool(given)), int(is_right))


def _agree(field: Field, wanted: str, given: str) -> bool:
    wanted, given = (unicodedata.normalize("NFKC", each).casefold() for each in (wanted, given))
    if field.kind in ("amount", "quantity", "percent"):
        try:
            return Decimal(wanted) == Decimal(given)
        except InvalidOperation:
            return wanted == given
    if field.kind == "date" or field.name in ("number", "order_id"):
        return _unspaced(wanted) == _unspaced(given)
    wanted, given = ("".join(filter(str.isalnum, each)) for each in (wanted, given))
    if field.name == "description":
        return wanted in given[: _LONGEST_CODE + len(wanted)]
    return wanted == given


def _unspaced(text: str) -> str:
    return plain_dashes("".join(text.split())).lstrip("#")


def _judge_lines(wanted: Sequence[Row], given: Sequence[Values]) -> Count:
    """Pair the rows that agree most, nearer ones first, and count their cells."""
    pairs = {
        (row, other): _judge_row(wanted[row], given[other])
        for row, other in product(range(len(wanted)), range(len(given)))
    }
    unmatched, spurious = set(range(len(wanted))), set(range(len(given)))
    counts = []
    for row, other in sorted(pairs, key=lambda at: (-pairs[at].correct, abs(at[0] - at[1]))):
        if row in unmatched and other in spurious:
            unmatched.remove(row)
            spurious.remove(other)
            counts.append(pairs[row, other])
    counts += [_judge_row(wanted[row], {}) for row in unmatched]
    counts += [_judge_row(dict.fromkeys(LINE_COLUMNS, ABSENT), given[other]) for other in spurious]
    return sum(counts, Count())


def _judge_row(wanted: Row, given: Values) -> Count:
    counts = (
        _judge(LISTS["lines"][name], wanted[name], given[name].value if name in given else None)
        for name in LINE_COLUMNS
        if name in wanted
    )
    return sum(counts, Count())


def _unsigned_row(row: Row) -> Row:
    """A credit note may carry a line's sign on the quantity, on the price or nowhere."""
    return {name: tuple(each and each.lstrip("-") for each in cell) for name, cell in row.items()}


def _unsigned_values(row: Values) -> Values:
    return {name: replace(cell, value=cell.value.lstrip("-")) for name, cell in row.items()}


def cross_entropy(probabilities: Floats, labels: Labels) -> float:
    right = np.where(labels > OUTSIDE, probabilities, 1 - probabilities)[labels != UNKNOWN]
    return float(-np.log(np.maximum(right, _LEAST_PROBABILITY)).sum())
