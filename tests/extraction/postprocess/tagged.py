"""Pages whose tags a test sets by hand, so that the post-processor is tested without weights."""

import numpy as np

from extraction.classifiers import Tagging
from extraction.features.tokens import text_of
from extraction.postprocess import postprocess
from extraction.tags import TAG_INDEX, TAGS
from tests.support.typed_pages import typed


def decide(page, tags, faint=None, **options):
    """`tags` gives each tag the texts that have it, alone or with a probability."""
    features = typed(page, **options) if isinstance(page, str) else page
    tokens = features.tokens
    inside, begins = np.zeros((2, len(tokens), len(TAGS)), np.float32)
    for tag, texts in tags.items():
        texts = dict.fromkeys(texts.split("|"), 0.99) if isinstance(texts, str) else texts
        for text, probability in texts.items():
            spans = [
                (start, end)
                for start in range(len(tokens))
                for end in range(start + 1, min(start + 9, len(tokens) + 1))
                if text_of(tokens[start:end]) == text
            ]
            assert spans, f"{text!r} is not on the page"
            for start, end in spans:
                inside[start:end, TAG_INDEX[tag]] = probability
                begins[start, TAG_INDEX[tag]] = 1
    for at, token in enumerate(tokens):
        inside[at] *= (faint or {}).get(token.text, 1)
    return postprocess(features, Tagging(inside, begins))


def texts(invoice, names):
    return tuple(invoice.text(name) for name in names.split())


def table(rows, columns):
    return [tuple(row[c].value if c in row else None for c in columns.split()) for row in rows]
