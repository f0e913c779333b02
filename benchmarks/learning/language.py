"""Accepts 50 invoices in an invented language, retrains, and scores on new layouts in it.

    python -m benchmarks.learning.language [COUNTRY]

The language is the country's with every word replaced. Its amounts, dates and names stay.
"""

import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

from benchmarks.learning.commands import run
from extraction.classifiers import shipped_classifier
from extraction.features import Features, describe
from extraction.reading import read
from extraction.serving import Serving, serving
from tests.support.clerk import accept_as, receive
from tests.support.invented import invented_invoices
from tests.support.users import create_user
from training.answers import AnswerKey
from training.evaluation import evaluate

ACCEPTED, NEW_LAYOUTS = 50, 400


def features_of(pdf: bytes) -> Features:
    with NamedTemporaryFile() as file:
        Path(file.name).write_bytes(pdf)
        return describe(read(Path(file.name)))


def main(country: str = "DE") -> None:
    clerk = create_user("clerk")
    for pdf, invoice in invented_invoices(ACCEPTED, like=country):
        accept_as(receive(pdf), invoice, clerk)
    run("retrain")

    unseen = invented_invoices(NEW_LAYOUTS, like=country, first_seed=10_000)
    cases = [(features_of(pdf), AnswerKey.of(invoice)) for pdf, invoice in unseen]
    print("| On new layouts | cloudscan8 | Header F1 | Lines |")
    for name, model in (("Shipped", Serving(shipped_classifier())), ("Serving now", serving())):
        scores = evaluate(model.classifier, cases).to_json()
        print(f"| {name} | {scores['cloudscan8']} | {scores['header']} | {scores['lines']} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
