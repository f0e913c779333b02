"""Accepts a corpus's invoices one by one, and counts the errors in issuers' later ones.

    python -m benchmarks.learning.memory CORPUS [PART]

Cold is the model's reading alone, and warm is what the clerk is offered. There is no retrain.
"""

import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from review.errors import InvalidError
from review.models import Status
from tests.support.clerk import correct_and_accept, errors, receive
from tests.support.users import create_user
from training.corpora import list_corpus


def main(corpus: Path, part: str | None = None) -> None:
    clerk, issuers = create_user("clerk"), set()
    tally: Counter[str] = Counter()
    for path, key, issuer in list_corpus(corpus, part=part):
        # Only the page is read, since embedded XML would leave nothing to learn.
        with patch("extraction.pipeline.attachments", return_value=[]):
            document = receive(path.read_bytes(), path.name)
        if document.status != Status.REVIEW:
            continue
        cold = set(errors(key, document.reading.invoice))
        warm = set(errors(key, document.reading.proposal))
        which = "later" if issuer in issuers else "first"
        tally.update({which: 1, f"{which} cold": len(cold), f"{which} warm": len(warm)})
        tally[f"{which} new"] += len(warm - cold)
        issuers.add(issuer)
        # The form refuses a date such as 0001-01-01, which a sample invoice may print.
        with suppress(InvalidError):
            correct_and_accept(document, key, clerk)
    print("| Invoices of an issuer | Count | Errors cold | Errors warm | Of those, new |")
    for which in ("first", "later"):
        figures = (tally[f"{which}{each}"] for each in ("", " cold", " warm", " new"))
        print(f"| {which} | {' | '.join(map(str, figures))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
