"""Just enough accepted invoices for a retrain, from a sender whom the shipped model reads badly."""

import hashlib
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from extraction.classifiers import SHIPPED_WEIGHTS, shipped_classifier
from extraction.pipeline import Extraction, interpret
from extraction.reading import read
from extraction.serving import store
from tests.review.seed import seed_extraction
from tests.support.clerk import accept_as
from tests.support.invented import invented_invoices
from training.answers import AnswerKey
from training.evaluation import score
from training.retraining.run import FEWEST_HOLDOUT, FEWEST_TRAINING


def accept_history(user, values=lambda invoices: invoices):
    """`values` may change the list of the values that are accepted."""
    pdfs, extractions, invoices = zip(*_read_invoices(), strict=True)
    return [
        accept_as(seed_extraction(extraction, file=pdf), invoice, user)
        for pdf, extraction, invoice in zip(pdfs, extractions, values(invoices), strict=True)
    ]


def stored_version(**columns):
    """One with the shipped weights."""
    version = store("transformer", SHIPPED_WEIGHTS.read_bytes())
    for name, value in columns.items():
        setattr(version, name, value)
    version.save()
    return version


@cache
def _read_invoices():
    parts = {True: [], False: []}
    for pdf, invoice in invented_invoices(70, sender=min(range(12), key=_f1_of_sender)):
        parts[hashlib.sha256(pdf).hexdigest() < "3333"].append((pdf, invoice))
    chosen = parts[True][:FEWEST_HOLDOUT] + parts[False][:FEWEST_TRAINING]
    return [(pdf, _extract(pdf), invoice) for pdf, invoice in chosen]


def _f1_of_sender(sender):
    invoices = invented_invoices(1, sender=sender)
    return score((AnswerKey.of(each), _extract(pdf).invoice) for pdf, each in invoices).micro().f1


def _extract(pdf):
    with NamedTemporaryFile() as file:
        Path(file.name).write_bytes(pdf)
        # A second reading, by OCR, would take seconds and find nothing more.
        document = read(Path(file.name))
    return Extraction(interpret(document, shipped_classifier()), document)
