"""Step 3 of the engine: a document as numbers, which is all that a classifier sees of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np

from extraction.conventions import Conventions, infer_conventions
from extraction.document import Document
from extraction.features import content, geometry, spelling
from extraction.features.geometry import Cells, Floats, Indices
from extraction.features.ngrams import Figures, find_figures
from extraction.features.tokens import Token, tokenize

WIDTH = spelling.MEASURES + content.WIDTH + geometry.WIDTH
# Attention costs the square of a window's size, so a page with more tokens is read in parts.
WINDOW = 900


@dataclass(frozen=True)
class Window:
    """A page, or a part of a very full one. Its tokens are the document's from `start` on."""

    start: int
    # The hashed pieces of all its tokens in a row, and how many each token has.
    pieces: Indices
    piece_counts: Indices
    numbers: Floats
    cells: Cells

    @property
    def end(self) -> int:
        return self.start + len(self.numbers)


@dataclass(frozen=True)
class Features:
    document: Document
    conventions: Conventions
    tokens: list[Token]
    figures: Figures
    windows: list[Window]


def describe(document: Document) -> Features:
    conventions = infer_conventions(document)
    tokens = tokenize(document)
    figures = find_figures(tokens, conventions)
    spellings = [spelling.spell(token.text) for token in tokens]
    contents = content.describe_content(tokens, spellings, figures)
    values = content.value_ids(spellings, figures)
    pages = {page.number: page for page in document.pages}
    windows = []
    for part in _parts(tokens):
        measured = geometry.measure(tokens[part])
        places = geometry.describe_places(measured, pages[tokens[part.start].page], max(pages))
        measures = np.array([each.measures for each in spellings[part]], np.float32)
        pieces = [each.pieces for each in spellings[part]]
        windows.append(
            Window(
                start=part.start,
                pieces=np.fromiter(chain.from_iterable(pieces), np.int64),
                piece_counts=np.fromiter(map(len, pieces), np.int64),
                numbers=np.hstack([measures, contents[part], places]),
                cells=geometry.group_cells(tokens[part], spellings[part], measured, values[part]),
            )
        )
    return Features(document, conventions, tokens, figures, windows)


def _parts(tokens: list[Token]) -> Iterator[slice]:
    start = 0
    for _, page in groupby(token.page for token in tokens):
        length = len(list(page))
        count = -(-length // WINDOW)
        for part in range(count):
            yield slice(start + length * part // count, start + length * (part + 1) // count)
        start += length
