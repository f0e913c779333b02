"""Compares OCR readers on the first pages of scanned invoices: values found, and CPU time.

    python benchmarks/ocr.py LABELS.jsonl FOLDER [--sample N]

Tesseract (with its Latin script data) and OCRmyPDF take part where they are on PATH.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from extraction.document import Document
from extraction.fields import FIELDS, Field
from extraction.parsers import parse
from extraction.pipeline import extract
from extraction.reading import read, sniff
from extraction.reading.formats import PDF
from extraction.reading.pdf import render
from extraction.reading.pictures import as_pdf

# A4 at 200 dots an inch, where Tesseract does best for its time.
TESSERACT_PIXELS = 4_000_000
LONGEST_VALUE = 8


def text_of(document: Document) -> str:
    return "\n".join(" ".join(word.text for word in line) for line in document.pages[0].lines)


def first_reading(pdf: Path) -> str:
    return text_of(read(pdf))


def all_fields(pdf: Path) -> str:
    """The whole engine, with a second reading where the first fails its checks."""
    return text_of(extract(pdf).document)


def tesseract(pdf: Path) -> str:
    picture = pdf.with_suffix(".pgm")
    render(pdfium.PdfDocument(pdf)[0], TESSERACT_PIXELS).convert("L").save(picture)
    return run("tesseract", picture, "-", "-l", "Latin", "--psm", "4")


def ocrmypdf(pdf: Path) -> str:
    options = "-j1 -l eng+deu --rotate-pages --deskew --force-ocr --sidecar -"
    return run("ocrmypdf", *options.split(), pdf, pdf.with_name("searchable.pdf"))


def run(*command: str | Path) -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    return subprocess.run(
        command, env=environment, check=True, capture_output=True, text=True
    ).stdout


def save_first_page(source: Path, target: Path) -> None:
    page = pdfium.PdfDocument.new()
    page.import_pages(pdfium.PdfDocument(source if sniff(source) == PDF else as_pdf(source)), [0])
    page.save(target)


def labelled_values(labels: dict[str, Any]) -> Iterator[tuple[Field, list[str]]]:
    """Each header field that must have a value, with the values that count as right."""
    for name, label in labels.items():
        values = label if isinstance(label, list) else [label]
        is_printed = name in FIELDS and FIELDS[name].kind not in ("choice", "currency", "percent")
        if is_printed and None not in values and "?" not in values:
            yield FIELDS[name], values


def is_found(field: Field, values: list[str], text: str) -> bool:
    lines = [re.split(r"[\s:#]+", line) for line in text.splitlines()]
    phrases = {
        " ".join(line[start : start + length])
        for line in lines
        for start in range(len(line))
        for length in range(1, LONGEST_VALUE + 1)
    }
    if field.kind in ("amount", "date"):
        phrases = {value for phrase in phrases for value in parse(field, phrase)}

    def key(value: str) -> Decimal | str:
        return abs(Decimal(value)) if field.kind == "amount" else re.sub(r"\W", "", value.lower())

    return not set(map(key, values)).isdisjoint(map(key, phrases))


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=int, default=12)
    arguments = parser.parse_args()
    records = map(json.loads, arguments.labels.read_text().splitlines())
    scans = [record for record in records if record["scanned"] and record["part"] == "tune"]
    scans = scans[:: max(len(scans) // arguments.sample, 1)][: arguments.sample]

    readers: list[Callable[[Path], str]] = [all_fields, first_reading]
    readers += [peer for peer in (tesseract, ocrmypdf) if shutil.which(peer.__name__)]
    seconds = dict.fromkeys(readers, 0.0)
    found: dict[Callable[[Path], str], list[bool]] = {reader: [] for reader in readers}
    with tempfile.TemporaryDirectory() as scratch:
        pdf = Path(scratch, "page.pdf")
        save_first_page(arguments.folder / scans[0]["file"], pdf)
        all_fields(pdf)  # Loads the networks, as a worker does once.
        for scan in scans:
            save_first_page(arguments.folder / scan["file"], pdf)
            for reader in readers:
                start = cpu_seconds()
                text = reader(pdf)
                seconds[reader] += cpu_seconds() - start
                found[reader] += [is_found(*each, text) for each in labelled_values(scan["labels"])]
    for reader in readers:
        print(
            f"{reader.__name__:14} {sum(found[reader])} of {len(found[reader])} values  "
            f"{seconds[reader] / len(scans):.1f} s a page  "
            f"{seconds[reader] / seconds[all_fields]:.2f} × the whole engine"
        )


if __name__ == "__main__":
    main()
