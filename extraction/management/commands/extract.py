"""Read files without a server or a database."""

import json
import os
import sys
from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from extraction.many import extract_many


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number from 1, not {text!r}")
    return int(text)


class Command(BaseCommand):
    help = "Print one line of JSON for each file. Exits with 1 if any file could not be read."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument(
            "--no-embedded-xml",
            action="store_false",
            dest="embedded_xml",
            help="read only the printed pages of a hybrid e-invoice",
        )
        parser.add_argument(
            "--jobs",
            type=positive,
            default=os.cpu_count() or 1,
            metavar="N",
            help="how many processor cores to use (default: all)",
        )

    def handle(self, *args: str, **options: Any) -> None:
        files = options["files"]
        results = extract_many(files, jobs=options["jobs"], embedded_xml=options["embedded_xml"])
        # On a terminal, the lines themselves show the progress.
        hidden = len(files) == 1 or sys.stdout.isatty() or not sys.stderr.isatty()
        failed = False
        for result in tqdm(results, total=len(files), unit="file", disable=hidden):
            self.stdout.write(json.dumps(result))
            failed |= "error" in result
        if failed:
            sys.exit(1)
