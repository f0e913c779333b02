"""Train the layout transformer on generated invoices, as the shipped weights are."""

import gc
from pathlib import Path
from typing import Any

import torch
from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from extraction.classifiers.transformer import LayoutTransformer, Size
from training.examples import echoed, generated_examples
from training.fitting import fit

# Seeds below this are left for tests and benchmarks, so that they never meet a training invoice.
FIRST_SEED = 1_000_000


class Command(BaseCommand):
    help = "Train a model on generated invoices, on one processor core, and write its weights."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("weights", type=Path, help="the .safetensors file to write")
        parser.add_argument("--invoices", type=int, default=200_000, help="how many to learn from")
        parser.add_argument("--seed", type=int, default=FIRST_SEED, help="of the first invoice")
        parser.add_argument("--start-from", type=Path, help="weights to go on from")

    def handle(self, *args: str, **options: Any) -> None:
        torch.set_num_threads(1)
        torch.manual_seed(options["seed"])
        # Generating makes many small objects and hardly any cycles.
        gc.set_threshold(200_000)
        start = options["start_from"]
        model = LayoutTransformer.load(start) if start else LayoutTransformer(Size())
        options["weights"].parent.mkdir(parents=True, exist_ok=True)
        with tqdm(total=options["invoices"], unit="invoice", mininterval=2) as progress:

            def on_step(done: int, loss: float) -> None:
                progress.set_postfix(loss=f"{loss:.2f}", refresh=False)
                progress.update(done - progress.n)

            fit(model, echoed(generated_examples(options["seed"])), options["invoices"], on_step)
        model.save(options["weights"])
