"""Find an earlier invoice's spots again on a page with the same layout."""

from collections.abc import Iterable, Iterator
from statistics import median

from extraction.features.ngrams import ngrams_at
from extraction.fields import Field
from extraction.memory.surroundings import Point, Spot, Surroundings
from extraction.parsers import parse

Run = tuple[int, ...]

# Two pages have one layout if this many words, and this share of them, stand in the same columns.
_LEAST_LANDMARKS, _LEAST_SHARE = 6, 0.4
# As shares of the page: the same column, the same line, and how far a value may move sideways.
_SAME_COLUMN, _SAME_LINE, _ASTRAY = 0.025, 0.008, 0.12
# What speaks for a spot, and how much of that it takes.
_CAPTION, _PLACE, _HEADING, _SHAPE, _ENOUGH = 2.0, 1.5, 1.5, 0.5, 2.0
_LONGEST_TEXT = 14


class Layout:
    """How the page in hand lies against an earlier one."""

    def __init__(self, earlier: dict[str, Point], page: Surroundings) -> None:
        self._page, self._earlier = page, earlier
        pairs = [(earlier[word], now) for word, now in page.landmarks.items() if word in earlier]
        # A scan may lie a little to one side.
        shift = median([now[0] - was[0] for was, now in pairs] or [0])
        self._pairs = [
            (was, now) for was, now in pairs if abs(now[0] - was[0] - shift) < _SAME_COLUMN
        ]
        fewer = min(len(earlier), len(page.landmarks))
        self.is_same = len(self._pairs) >= max(_LEAST_LANDMARKS, _LEAST_SHARE * fewer)

    def find_all(self, field: Field, spots: Iterable[Spot]) -> set[Run]:
        """Nothing is found where the layout has changed."""
        return {run for spot in spots if self.is_same and (run := self._find(field, spot))}

    def _find(self, field: Field, spot: Spot) -> Run | None:
        """The tokens that stand where the spot's value stood, if they can be such a value."""
        spot = self._moved(spot)
        scored = (
            (score + _SHAPE * (self._page.spot(run).shape == spot.shape), -abs(top - spot.top), run)
            for at, top, score in self._starts(spot)
            if (run := self._run(field, spot, at))
        )
        score, _, run = max(scored, default=(0, 0, None))
        return run if score >= _ENOUGH else None

    def _moved(self, spot: Spot) -> Spot:
        """A spot moves with the nearest landmark, as the totals do below a longer table."""
        if spot.page != 1:
            return spot
        was, now = min(
            self._pairs,
            key=lambda pair: abs(pair[0][0] - spot.left) + 8 * abs(pair[0][1] - spot.top),
        )
        return spot._replace(top=spot.top + now[1] - was[1])

    def _starts(self, spot: Spot) -> Iterator[tuple[int, float, float]]:
        # The totals of a one-page invoice are on the last page of a longer one.
        for page in {spot.page, -1}:
            for at, here in self._page.starts(page):
                if score := self._likeness(spot, here, on_its_page=page == spot.page):
                    yield at, here.top, score

    def _likeness(self, spot: Spot, here: Spot, *, on_its_page: bool) -> float:
        if here.is_captioned != spot.is_captioned or abs(here.left - spot.left) >= _ASTRAY:
            return 0
        has_caption = bool(spot.before) and here.before == spot.before
        if not has_caption and (spot.is_captioned or self._is_other_caption(here.before, spot)):
            return 0
        off = min(abs(here.left - spot.left), abs(here.right - spot.right))
        in_column = on_its_page and off < _SAME_COLUMN
        return (
            _CAPTION * has_caption
            + _PLACE * (in_column and abs(here.top - spot.top) < _SAME_LINE)
            + _HEADING * (in_column and bool(spot.above) and here.above == spot.above)
        )

    def _is_other_caption(self, words: str, spot: Spot) -> bool:
        """Where a row is left out, the next one takes its place."""
        return bool(spot.before and words) and all(word in self._earlier for word in words.split())

    def _run(self, field: Field, spot: Spot, start: int) -> Run | None:
        page = self._page
        longest = _LONGEST_TEXT if field.kind == "text" else spot.length + 2
        runs = {
            run: page.spot(run)
            for ngram in ngrams_at(page.tokens, start, longest)
            if parse(field, ngram.text, page.conventions)
            if (run := tuple(range(start, ngram.end)))
        }

        def fit(run: Run) -> tuple[bool, bool, bool, int]:
            here = runs[run]
            same_shape = field.kind != "text" and here.shape == spot.shape
            same_end = here.shape[-1] == spot.shape[-1]
            return same_shape, same_end, here.after == spot.after, -abs(here.length - spot.length)

        best = max(runs, key=fit, default=None)
        if best and field.kind != "text" and ("9" in runs[best].shape) != ("9" in spot.shape):
            return None
        return best
