"""Times the engine on text PDFs beside its peers, in CPU time, warm, in one run.

    python benchmarks/engine.py FILE.pdf...

invoice2data takes part where it is installed. Files that need OCR are counted and left out.
"""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from statistics import mean, median

import pdfplumber
import pypdfium2 as pdfium

from extraction.pipeline import extract, warm_up


def pdfplumber_words(path: Path) -> object:
    with pdfplumber.open(path) as pdf:
        return [page.extract_words() for page in pdf.pages]


def pdfium_text(path: Path) -> object:
    return [page.get_textpage().get_text_bounded() for page in pdfium.PdfDocument(path)]


def peers() -> dict[str, Callable[[Path], object]]:
    found = {"pdfplumber's words": pdfplumber_words, "pdfium's bare text": pdfium_text}
    with suppress(ImportError):
        templates = import_module("invoice2data.extract.loader").read_templates()
        extract_data = import_module("invoice2data").extract_data
        found["invoice2data"] = lambda path: extract_data(str(path), templates=templates)
    return found


def cpu_seconds() -> float:
    """With child processes, as invoice2data may call pdftotext."""
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def main(paths: list[Path]) -> None:
    others = peers()
    warm_up()
    for read in (extract, *others.values()):
        read(paths[0])
    times: dict[str, list[float]] = {name: [] for name in ("cloudscan", *others)}
    for path in paths[1:]:
        start = cpu_seconds()
        if extract(path, embedded_xml=False).invoice.ocr:
            continue
        times["cloudscan"].append(cpu_seconds() - start)
        for name, read in others.items():
            start = cpu_seconds()
            read(path)
            times[name].append(cpu_seconds() - start)
    print(f"{len(times['cloudscan'])} of {len(paths) - 1} files needed no OCR")
    for name, seconds in times.items():
        ratio = mean(times["cloudscan"]) / mean(seconds)
        print(f"{name:20} mean {mean(seconds) * 1000:6.1f} ms", end="  ")
        print(f"median {median(seconds) * 1000:6.1f} ms  cloudscan takes {ratio:.2f} of it")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
