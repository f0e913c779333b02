"""What a retrain learns from, and for how long."""

from typing import NamedTuple

from extraction.classifiers.registry import Model
from training.examples import Sample, generated_sample
from training.generator import generate
from training.retraining.fine_tuning import fine_tuned
from training.retraining.progress import Progress
from training.systems import fit


class Effort(NamedTuple):
    # How many accepted invoices fine-tuning looks at, repeats included.
    looks: int
    # How many generated invoices are mixed in, and how many others score the result.
    generated: int
    exams: int


EFFORTS = {
    "brief": Effort(looks=150, generated=100, exams=80),
    "normal": Effort(looks=900, generated=600, exams=250),
    "long": Effort(looks=6_000, generated=4_000, exams=600),
}
# With few accepted invoices, more looks at each would only learn them by heart.
MOST_PASSES = 30
# Far from the seeds of the exams, and of the invoices that the shipped model was trained on.
_FIRST_SEED = 2 * 10**9


def new_model(name: str, accepted: list[Sample], effort: Effort, progress: Progress) -> Model:
    seeds = range(_FIRST_SEED, _FIRST_SEED + effort.generated)
    generated = [
        generated_sample(generate(seed))
        for seed in progress.over(seeds, "Generating invoices", 0.15)
    ]
    progress.begin("Training", 0.85)
    if name != "transformer":
        return fit(name, accepted + generated, on_progress=progress.advance)
    looks = min(max(effort.looks, len(accepted)), MOST_PASSES * len(accepted))
    return fine_tuned(accepted, generated, looks, progress.advance)
