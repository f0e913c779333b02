"""What a network learns from: windows of features, each token with its tags."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from extraction.features import Features, Window, describe
from extraction.tags import TAG_INDEX, TAGS
from training.generator import Generated, generate

# An unknown label teaches nothing.
UNKNOWN, OUTSIDE, INSIDE, BEGINS = -1, 0, 1, 2

# One of the four above for each token and tag.
Labels = NDArray[np.int8]


@dataclass(frozen=True)
class Sample:
    """A whole document with its labels, from which any classifier can learn."""

    features: Features
    labels: Labels


@dataclass(frozen=True)
class Example:
    window: Window
    labels: Labels


def examples_of(features: Features, labels: Labels) -> list[Example]:
    return [Example(window, labels[window.start : window.end]) for window in features.windows]


def generated_examples(first_seed: int) -> Iterator[list[Example]]:
    """The examples of one generated invoice after another, without end."""
    for seed in count(first_seed):
        sample = generated_sample(generate(seed))
        yield examples_of(sample.features, sample.labels)


def echoed(invoices: Iterable[list[Example]], delay: int = 2000) -> Iterator[list[Example]]:
    """Each invoice twice, far apart: a second look teaches nearly as much, and is not generated."""
    recent: deque[list[Example]] = deque()
    for invoice in invoices:
        yield invoice
        recent.append(invoice)
        if len(recent) > delay:
            yield recent.popleft()


def generated_sample(generated: Generated) -> Sample:
    """With exact labels, as the generator knows what it printed where."""
    features = describe(generated.document)
    return Sample(features, _labels(generated, features))


def _labels(generated: Generated, features: Features) -> Labels:
    labels = np.full((len(features.tokens), len(TAGS)), OUTSIDE, np.int8)
    for row, token in enumerate(features.tokens):
        for start, end, tags, begins in generated.marks.get(token.word, ()):
            if start < token.offset + len(token.text) and end > token.offset:
                for tag in tags:
                    is_first = begins and start >= token.offset
                    labels[row, TAG_INDEX[tag]] = BEGINS if is_first else INSIDE
    return labels
