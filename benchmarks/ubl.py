"""Writes each invoice that was read as UBL, and runs the official checks of what it claims.

    cloudscan extract FILE... > read.jsonl
    python -m benchmarks.ubl read.jsonl

Only totals are printed. It exits with 1 if any document is invalid.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from lxml.etree import DocumentInvalid

from extraction.invoice import Invoice
from extraction.ubl import to_ubl
from tests.support.ubl import assert_valid_ubl


def outcome(line: str) -> str:
    read = json.loads(line)
    if "error" in read:
        return "not read"
    try:
        return f"valid as {assert_valid_ubl(to_ubl(Invoice.from_json(read)))}"
    except (AssertionError, DocumentInvalid):
        return "invalid"


if __name__ == "__main__":
    counts = Counter(map(outcome, Path(sys.argv[1]).read_text().splitlines()))
    for name, count in counts.most_common():
        print(f"{count:5} {name}")
    sys.exit("invalid" in counts)
