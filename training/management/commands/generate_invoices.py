"""Render generated invoices, to look at or to try the product with."""

import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from training.generator import generate
from training.generator.locales import countries
from training.generator.pdf import to_pdf


class Command(BaseCommand):
    help = "Write generated invoices to a folder as PDF, each with its true values as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument("--count", type=int, default=10)
        parser.add_argument("--seed", type=int, default=0, help="of the first invoice")
        parser.add_argument("--country", help="two letters, such as DE (default: all)")

    def handle(self, *args: str, **options: Any) -> None:
        folder: Path = options["folder"]
        by_code = {country.code: country for country in sorted(countries(), key=lambda c: c.weight)}
        code = options["country"] and options["country"].upper()
        if code and code not in by_code:
            raise CommandError(f"Choose one of these countries: {', '.join(sorted(by_code))}.")
        folder.mkdir(parents=True, exist_ok=True)
        for seed in range(options["seed"], options["seed"] + options["count"]):
            generated = generate(seed, country=by_code.get(code), scanned_share=0)
            path = folder / f"{generated.country.code.lower()}-{seed}.pdf"
            path.write_bytes(to_pdf(generated.document))
            path.with_suffix(".json").write_text(json.dumps(generated.invoice.to_json()))
            self.stdout.write(str(path))
