"""What stands around each token, in terms that last from one invoice of a layout to the next."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from extraction.features import Features
from extraction.features.tokens import Token, text_of
from extraction.matching import Finder
from extraction.parsers.text import fold

# As shares of the page's width and height.
Point = tuple[float, float]

_CAPTION_TOKENS, _LINES_UP = 3, 3
_MOST_LANDMARKS, _SHORTEST_LANDMARK = 150, 3
_NOT_A_LETTER = re.compile(r"[\W\d_]+")


class Spot(NamedTuple):
    """Where a value stands. Its words are folded, and have lost their digits and punctuation."""

    # -1 is the last of several pages.
    page: int
    left: float
    right: float
    top: float
    before: str
    # The words before it are its caption for sure, and not just the column to its left.
    is_captioned: bool
    above: str
    after: str
    shape: str
    length: int


class Surroundings:
    def __init__(self, features: Features) -> None:
        self.tokens, self.conventions = features.tokens, features.conventions
        self.finder = Finder(self.tokens, self.conventions)
        self._pages = {page.number: page for page in features.document.pages}
        self._last_page = max(self._pages, default=1)
        self._on_page: dict[int, list[int]] = defaultdict(list)
        self._lines: dict[int, dict[int, list[Token]]] = defaultdict(lambda: defaultdict(list))
        for at, token in enumerate(self.tokens):
            self._on_page[token.page].append(at)
            self._lines[token.line][token.phrase].append(token)
        self._starts: dict[int, list[tuple[int, Spot]]] = {}

    def spot(self, run: Sequence[int]) -> Spot:
        tokens = [self.tokens[at] for at in run]
        first, last = tokens[0], tokens[-1]
        left, top = self._point(first)
        caption = self._before(run[0])
        following = self.tokens[run[-1] + 1 : run[-1] + 2]
        return Spot(
            page=-1 if first.page == self._last_page > 1 else first.page,
            left=left,
            right=round(last.right / self._pages[last.page].width, 4),
            top=top,
            before=_letters(caption),
            is_captioned=bool(caption)
            and (caption[-1].phrase == first.phrase or caption[-1].text.endswith(":")),
            above=self._above(first),
            after=_shape(following) if following and following[0].phrase == last.phrase else "",
            shape=_shape(tokens),
            length=len(run),
        )

    def starts(self, page: int) -> list[tuple[int, Spot]]:
        """Each token of a page, with the spot that it has on its own."""
        page = self._last_page if page == -1 else page
        if page not in self._starts:
            self._starts[page] = [(at, self.spot([at])) for at in self._on_page[page]]
        return self._starts[page]

    @cached_property
    def landmarks(self) -> dict[str, Point]:
        """The words that stand once on the first page. Most of them belong to the layout."""
        points = defaultdict(list)
        for at in self._on_page[min(self._pages, default=1)]:
            if len(word := _letters([self.tokens[at]])) >= _SHORTEST_LANDMARK:
                points[word].append(self._point(self.tokens[at]))
        once = [(word, each[0]) for word, each in points.items() if len(each) == 1]
        return dict(once[:_MOST_LANDMARKS])

    def _point(self, token: Token) -> Point:
        page = self._pages[token.page]
        return round(token.left / page.width, 4), round(token.word.top / page.height, 4)

    def _before(self, at: int) -> list[Token]:
        """The end of the nearest phrase on the left that has a word, and not just a sign."""
        token = self.tokens[at]
        for phrase in reversed(self._lines[token.line].values()):
            earlier = [each for each in phrase if each.left < token.left]
            if _letters(earlier[-_CAPTION_TOKENS:]):
                return earlier[-_CAPTION_TOKENS:]
            if any(character.isdigit() for each in earlier for character in each.text):
                break
        return []

    def _above(self, token: Token) -> str:
        for line in range(token.line - 1, token.line - 1 - _LINES_UP, -1):
            for phrase in self._lines[line].values():
                if phrase[0].left < token.right and phrase[-1].right > token.left:
                    return _letters(phrase[:_CAPTION_TOKENS])
        return ""


def _letters(tokens: Sequence[Token]) -> str:
    return _NOT_A_LETTER.sub(" ", fold(text_of(tokens))).strip()


def _shape(tokens: Sequence[Token]) -> str:
    """`INV-0042` is `a-9`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", text_of(tokens)))
