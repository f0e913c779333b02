"""Run one of the papers' experiments."""

import json
import os
from argparse import ArgumentTypeError
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from extraction.classifiers.registry import CLASSIFIERS
from extraction.management.commands.extract import positive
from training import corpora, experiment
from training.accepted import accepted_cases
from training.corpora import Case, CorpusError
from training.systems import CannotFitError, settings_of

ORACLE = "oracle"


def setting(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name, float(value)
    except ValueError:
        raise ArgumentTypeError(f"must be like epochs=3, not {text!r}") from None


class Command(BaseCommand):
    help = "Fit a classifier on 70% of some invoices and score the whole system on another 20%."

    def add_arguments(self, parser: CommandParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument(
            "corpus", nargs="?", type=Path, help="a folder with labels.jsonl and files/"
        )
        source.add_argument("--generated", type=positive, metavar="N", help="N generated invoices")
        source.add_argument("--accepted", action="store_true", help="this install's invoices")
        parser.add_argument("--classifier", required=True, choices=[*CLASSIFIERS, ORACLE])
        parser.add_argument("--split", choices=["random", "sender"], default="sender")
        parser.add_argument(
            "--set",
            type=setting,
            action="append",
            default=[],
            metavar="NAME=NUMBER",
            help="change one of the classifier's sizes, such as epochs=3",
        )
        parser.add_argument("--seed", type=positive, default=1)
        parser.add_argument(
            "--senders", type=positive, help="of generated invoices (default: one for every ten)"
        )
        parser.add_argument("--part", help="only this part of the corpus")
        parser.add_argument("--text-only", action="store_true", help="leave out the corpus's scans")
        parser.add_argument(
            "--jobs",
            type=positive,
            default=os.cpu_count() or 1,
            metavar="N",
            help="how many processor cores read the corpus (default: all)",
        )
        parser.add_argument("--json", action="store_true", help="print one line of JSON")

    def handle(self, *args: str, **options: Any) -> None:
        try:
            report = _run(options)
        except (CannotFitError, CorpusError) as error:
            raise CommandError(error) from error
        self.stdout.write(json.dumps(report) if options["json"] else "\n".join(_text(report)))


def _run(options: Mapping[str, Any]) -> experiment.Report:
    name, changes = options["classifier"], dict(options["set"])
    if (options["part"] or options["text_only"]) and not options["corpus"]:
        raise CommandError("--part and --text-only need a corpus folder.")
    if options["senders"] and not options["generated"]:
        raise CommandError("--senders needs --generated.")
    if name == ORACLE:
        if changes:
            raise CommandError("The oracle has no settings.")
        return {"classifier": name} | experiment.ceiling(_cases(options))
    # A misspelt setting is refused before the slow reading.
    settings = vars(settings_of(name, changes))
    cases, by, seed = _cases(options), options["split"], options["seed"]
    with tqdm(desc="Fitting", total=100, unit="%", disable=None) as bar:

        def show(share: float, loss: float | None) -> None:
            if loss is not None:
                bar.set_postfix(loss=loss, refresh=False)
            bar.update(round(share * 100) - bar.n)

        report = experiment.run(name, cases, by, settings=changes, seed=seed, on_progress=show)
    return {"classifier": name, "split": by, "seed": seed, "settings": settings} | report


def _cases(options: Mapping[str, Any]) -> list[Case]:
    if options["corpus"]:
        listed = corpora.list_corpus(
            options["corpus"], part=options["part"], text_only=options["text_only"]
        )
        count, cases = len(listed), corpora.read_corpus(listed, options["jobs"])
    elif count := options["generated"]:
        senders = options["senders"] or max(count // 10, 1)
        cases = corpora.generated_cases(count, senders, options["seed"])
    else:
        count, cases = None, accepted_cases()
    found = list(tqdm(cases, desc="Reading", total=count, unit="invoice", disable=None))
    if not found:
        raise CommandError("There are no invoices to experiment on.")
    return found


def _text(report: experiment.Report) -> Iterator[str]:
    for title in ("fields", "fragments"):
        if title in report:
            yield f"{title:20}{'wanted':>8}{'precision':>11}{'recall':>8}{'F1':>8}"
            for name, row in report[title].items():
                shares = f"{row['precision']:11.3f}{row['recall']:8.3f}{row['f1']:8.3f}"
                yield f"{name:20}{row['possible']:8}{shares}"
            yield ""
    for word, nearest in report.get("nearest_words", {}).items():
        yield f"{'nearest to ' + word:22}{'  '.join(nearest)}"
    for name, value in report.items():
        if not isinstance(value, dict):
            yield f"{name:22}{value}"
