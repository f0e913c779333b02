"""Breaks the scores on a corpus down by language, and shows how well confidence is calibrated.

    cloudscan extract --no-embedded-xml CORPUS/files/* > predictions.jsonl
    python benchmarks/accuracy.py CORPUS predictions.jsonl PART

The corpus brings its own scorer, `score.py`. Only sums over many invoices are printed.
"""

import runpy
import sys
from bisect import bisect
from collections import Counter, defaultdict
from pathlib import Path

BOUNDS = (0.5, 0.8, 0.95)
FEWEST_OF_A_LANGUAGE = 5


def main(corpus: Path, predictions_file: str, part: str) -> None:
    scorer = runpy.run_path(str(corpus / "score.py"))
    documents = [d for d in scorer["read_lines"](corpus / "labels.jsonl") if d["part"] == part]
    predictions = {Path(p["file"]).stem: p for p in scorer["read_lines"](predictions_file)}

    counts = Counter(document["language"] for document in documents)
    by_language = defaultdict(list)
    for document in documents:
        is_common = counts[document["language"]] >= FEWEST_OF_A_LANGUAGE
        by_language[document["language"] if is_common else "others"].append(document)
    print("| Language | Invoices | cloudscan8 | header | lines |")
    for language, group in sorted(by_language.items(), key=lambda item: -len(item[1])):
        summary = scorer["score"](group, predictions)[0]
        figures = " | ".join(f"{summary[name]:.3f}" for name in ("cloudscan8", "header", "lines"))
        print(f"| {language} | {len(group)} | {figures} |")

    bins = defaultdict(list)
    for document in documents:
        for name, found in predictions.get(document["id"], {}).get("fields", {}).items():
            count = scorer["judge"](name, document["labels"].get(name), found["value"])
            if name in scorer["FIELDS"] and count["given"]:
                bins[bisect(BOUNDS, found["confidence"])].append(
                    (found["confidence"], count["right"])
                )
    print("\n| Confidence from | Values | Mean confidence | Share right |")
    for index, values in sorted(bins.items()):
        confidence, right = (sum(column) / len(values) for column in zip(*values, strict=True))
        print(f"| {(0, *BOUNDS)[index]} | {len(values)} | {confidence:.3f} | {right:.3f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
