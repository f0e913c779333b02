"""What the fitting of Szegedi et al.'s classifiers shares: keywords, classes and their measure."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from extraction.classifiers.fragments import FragmentClassifier, Sorter
from extraction.classifiers.storage import Arrays
from extraction.features.fragments import Keywords, describe_fragments, fragments_of
from extraction.features.geometry import Floats, Indices
from extraction.tags import TAG_INDEX
from training.evaluation import LINE_COLUMNS, SZEGEDI_FIELDS, Count
from training.examples import OUTSIDE, UNKNOWN, Labels, Sample
from training.generator.locales import countries
from training.systems import Job, OnProgress

# The paper does not list its 38 keywords. Ours are captions, by their keys in the language files.
KEYWORDS = (
    "invoice_title", "credit_title", "number", "issue_date", "due_date", "delivery_date", "period",
    "order_id", "order_date", "customer_number", "original_invoice", "currency", "payment_terms",
    "payment_method", "payment_reference", "iban", "bic", "bank", "phone", "page", "seller",
    "buyer", "ship_to", "tax_id", "description", "quantity", "unit_price", "line_amount",
    "subtotal", "net_total", "tax_name", "tax_rate", "tax_base", "tax_total", "total", "amount_due",
    "prepaid", "discount",
)  # fmt: skip
_SPELLINGS_PER_LANGUAGE = 6

# A sorter for each. Within one, a fragment seldom has several tags, which keeps its classes few.
GROUPS = (
    SZEGEDI_FIELDS,
    ("order_id", "net_total", "tax_total", "tax_percent", "amount_due"),
    ("currency", "seller_name", "buyer_name", "iban", "payment_reference",
     "document_type.invoice", "document_type.credit_note"),
    tuple(f"lines.{column}" for column in LINE_COLUMNS),
)  # fmt: skip
_MOST_CLASSES = 16

# From rows of features, each one's class, the number of classes and a listener.
Grow = Callable[[Floats, Indices, int, OnProgress], Arrays]


@dataclass(frozen=True)
class Settings:
    trees: int = 100


def keywords() -> Keywords:
    spellings: dict[str, set[str]] = defaultdict(set)
    for country in countries():
        captions = country.language.captions | {
            "tax_name": country.tax_names,
            "tax_id": [each for scheme in country.tax_ids for each in scheme["captions"][:3]],
        }
        for name in KEYWORDS:
            spellings[name].update(
                re.sub(r"\{\w+\}", "", each.replace("{tax}", country.tax_names[0]))
                for each in captions[name][:_SPELLINGS_PER_LANGUAGE]
            )
    return Keywords({name: sorted(spellings[name]) for name in KEYWORDS})


def fit_sorters(job: Job, grow: Grow) -> tuple[Keywords, list[Sorter]]:
    words, described = keywords(), []
    for sample in job.training:
        job.on_progress(0, None)
        described.append(_describe(sample, words))
    rows, labels = (np.vstack(each) for each in zip(*described, strict=True))

    def report(done: int, share: float, loss: float | None) -> None:
        job.on_progress((done + share) / len(GROUPS), loss)

    sorters = []
    for done, tags in enumerate(GROUPS):
        own = _classes(labels, tags)
        classes = [each for each, _ in Counter(own.values()).most_common(_MOST_CLASSES)]
        usable = [row for row, each in own.items() if each in classes]
        if any(classes):
            targets = np.array([classes.index(own[row]) for row in usable])
            trees = grow(rows[usable], targets, len(classes), partial(report, done))
            sorters.append(Sorter(classes, trees))
    job.on_progress(1, None)
    return words, sorters


def count_fragments(model: FragmentClassifier, samples: Iterable[Sample]) -> dict[str, Count]:
    """The paper's own measure: a fragment gets its likeliest class, of seven fields and Other."""
    counts = dict.fromkeys(("other", *SZEGEDI_FIELDS), Count())
    for sample in (each for each in samples if each.labels.size):
        rows, labels = _describe(sample, model.keywords)
        likeliest = model.predict(0, rows).argmax(axis=1)
        for row, tags in _classes(labels, SZEGEDI_FIELDS).items():
            wanted = set(tags) or {"other"}
            given = counts.keys() & model.sorters[0].classes[likeliest[row]] or {"other"}
            for name in wanted | given:
                counts[name] += Count(name in wanted, name in given, name in wanted & given)
    return counts


def _describe(sample: Sample, words: Keywords) -> tuple[Floats, Labels]:
    """Each fragment's features and labels. It has a tag if any of its tokens has."""
    fragments = fragments_of(sample.features.tokens)
    starts = [each.start for each in fragments]
    highest = np.maximum.reduceat(sample.labels, starts)
    labels = np.where(highest > OUTSIDE, highest, np.minimum.reduceat(sample.labels, starts))
    return describe_fragments(sample.features, fragments, words), labels


def _classes(labels: Labels, tags: Sequence[str]) -> dict[int, tuple[str, ...]]:
    """By row, the tags that a fragment has. One that may or may not be Other is left out."""
    own = labels[:, [TAG_INDEX[tag] for tag in tags]]
    has_tag = own > OUTSIDE
    is_known = has_tag.any(axis=1) | (own != UNKNOWN).all(axis=1)
    return {int(row): tuple(compress(tags, has_tag[row])) for row in np.flatnonzero(is_known)}
