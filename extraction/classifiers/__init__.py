"""Step 4 of the engine: a classifier says how likely each token is to be part of each field."""

import atexit
import gc
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

from extraction.features import Features
from extraction.features.geometry import Floats

SHIPPED_WEIGHTS = Path(__file__).with_name("transformer.safetensors")


@dataclass(frozen=True)
class Tagging:
    """IOB probabilities, with a row for each token and a column for each of `TAGS`."""

    inside: Floats
    # That a value begins at the token, supposing that the token is inside one.
    begins: Floats


class Classifier(Protocol):
    def classify(self, features: Features) -> Tagging: ...


@cache
def shipped_classifier() -> Classifier:
    # Web processes import the engine but never classify, and torch would treble their size.
    from extraction.classifiers.transformer import LayoutTransformer

    model = LayoutTransformer.load(SHIPPED_WEIGHTS)
    # Or the garbage collector would walk through all of torch's objects every few documents.
    gc.freeze()
    # Or zxing would report its frozen objects as leaks.
    atexit.register(gc.unfreeze)
    return model
