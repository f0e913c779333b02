"""Imports a corpus's part `tune` with a ledger of its values, retrains, and scores on `check`.

    python -m benchmarks.learning.history CORPUS

Only totals are printed. The version that it makes is deleted with the install.
"""

import csv
import sys
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings

from benchmarks.learning.commands import run
from extraction.classifiers import shipped_classifier
from extraction.errors import UnreadableError
from extraction.invoice import Invoice
from extraction.pipeline import extract
from extraction.serving import Serving, serving
from training.corpora import Listed, list_corpus
from training.evaluation import HEADER_FIELDS, score


def write_ledger(listed: Sequence[Listed], path: Path) -> None:
    """Of several right answers, the first was booked. An optional one was left out."""
    with path.open("w", newline="", encoding="utf-8") as file:
        ledger = csv.DictWriter(file, ["file", "document_type", *HEADER_FIELDS])
        ledger.writeheader()
        for each in listed:
            fields = each.key.fields.items()
            values = {name: answers[0] for name, answers in fields if None not in answers}
            ledger.writerow({"file": each.path.name, **values})


def read(path: Path, model: Serving) -> Invoice:
    try:
        return model.calibrated(
            extract(path, embedded_xml=False, classifier=model.classifier).invoice
        )
    except UnreadableError:
        return Invoice()


def main(corpus: Path) -> None:
    tune, ledger = list_corpus(corpus, part="tune"), Path(settings.MEDIA_ROOT).parent / "ledger.csv"
    write_ledger(tune, ledger)
    run("import_accepted", "--ledger", str(ledger), *(str(each.path) for each in tune))
    run("retrain")

    check = list_corpus(corpus, part="check")
    print("| On check | Header F1 | cloudscan8 | Lines | Confident | Of those, wrong |")
    for name, model in (("Shipped", Serving(shipped_classifier())), ("Serving now", serving())):
        scores = score((each.key, read(each.path, model)) for each in check)
        figures = [scores.to_json()[each] for each in ("header", "cloudscan8", "lines")]
        figures += [scores.confident, scores.confident_wrong]
        print(f"| {name} | {' | '.join(map(str, figures))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
