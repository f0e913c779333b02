"""Find where a known value is printed: the N-grams that a field's parser reads as that value."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from extraction.features.ngrams import NGram, ngrams_at
from extraction.features.tokens import Token, text_of
from extraction.fields import Field, Kind
from extraction.parsers import parse
from extraction.parsers.conventions import Conventions
from extraction.parsers.identifiers import compact
from extraction.parsers.text import LETTER_TO_DIGIT, fold, has_digit, plain_dashes

# Values of these kinds have many spellings, of at most this many tokens. Others are spelt out.
_LONGEST: dict[Kind, int] = {
    "amount": 4, "quantity": 2, "percent": 2, "date": 6, "currency": 3, "country": 4,
}  # fmt: skip
_NUMBERS = ("amount", "quantity", "percent")
# In font sizes: how far a value may go on to the right, and below.
_WIDEST_SPACE, _DEEPEST_WRAP = 3.0, 2.6

_Readings = dict[str | Decimal, list["Match"]]


class Match(NamedTuple):
    """Tokens in reading order, by their index. A name may wrap, so they need not be adjacent."""

    indices: tuple[int, ...]
    text: str
    # The value as the page has it, with its sign.
    reading: str


class Finder:
    """Searches one document. Keep it for all of that document's values, as it parses only once."""

    def __init__(self, tokens: Sequence[Token], conventions: Conventions) -> None:
        self.tokens, self.conventions = tokens, conventions
        self._readings: dict[tuple[Kind, Conventions], _Readings] = {}

    def find(self, field: Field, value: str) -> list[Match]:
        """Every place of a canonical value, in reading order, without the words around it.

        Signs are ignored, because credit notes and discounts are printed with and without them.
        """
        if field.kind == "choice":
            return []
        if field.kind not in _LONGEST:
            return self._spelt_out(field, value)
        for conventions in self._conventions(field.kind, value):
            if matches := self._read(field, conventions).get(_meaning(field.kind, value)):
                return list(matches)
        return []

    def _conventions(self, kind: Kind, value: str) -> Iterator[Conventions]:
        """The document's own, and then others: the known value may show that we guessed wrong."""
        yield self.conventions
        if kind == "date":
            yield replace(self.conventions, day_first=False, country=None)
            yield replace(self.conventions, day_first=True, country=None)
        elif kind == "currency":
            yield replace(self.conventions, currencies=(value,))
        elif kind in _NUMBERS:
            yield replace(self.conventions, decimal_mark=None)

    def _read(self, field: Field, conventions: Conventions) -> _Readings:
        if (field.kind, conventions) not in self._readings:
            readings = defaultdict(list)
            for start, end, text in self._ngrams(field.kind):
                for reading in parse(field, text, conventions):
                    match = Match(tuple(range(start, end)), text, reading)
                    readings[_meaning(field.kind, reading)].append(match)
            self._readings[field.kind, conventions] = {
                meaning: _shortest(matches) for meaning, matches in readings.items()
            }
        return self._readings[field.kind, conventions]

    def _ngrams(self, kind: Kind) -> Iterator[NGram]:
        for at in range(len(self.tokens)):
            if kind in _NUMBERS and not self._digits[at]:
                continue
            if kind == "date" and not any(self._digits[at : at + 2]):
                continue
            for ngram in ngrams_at(self.tokens, at, _LONGEST[kind]):
                # "de" and "in" are words, though "DE" and "IN" are countries.
                if kind != "country" or len(ngram.text) > 3 or ngram.text.isupper():
                    yield ngram

    def _spelt_out(self, field: Field, value: str) -> list[Match]:
        """Spaces never count. Punctuation does if it can: "1.00" is not the invoice number 100."""
        wanted = _outline(value)
        runs = [
            run
            for at, outline in enumerate(self._outlines)
            if outline and wanted.startswith(outline)
            if (run := self._completed((at,), wanted[len(outline) :]))
        ]
        matches = [Match(run, text_of([self.tokens[at] for at in run]), value) for run in runs]

        def agreeing(key: Callable[[str], str]) -> list[Match]:
            return [
                each
                for each in matches
                if key(value) in map(key, (each.text, *parse(field, each.text, self.conventions)))
            ]

        return (field.kind == "identifier" and agreeing(_unspaced)) or agreeing(_bare)

    def _completed(self, run: tuple[int, ...], rest: str) -> tuple[int, ...]:
        """The run with the tokens that go on to spell the rest, or nothing where none do."""
        trails = [(run, rest)]
        seen = set()
        while trails:
            run, rest = trails.pop()
            if not rest:
                return run
            for at in reversed(list(self._following(run))):
                if rest.startswith(self._outlines[at]) and (at, len(rest)) not in seen:
                    seen.add((at, len(rest)))
                    trails.append(((*run, at), rest[len(self._outlines[at]) :]))
        return ()

    def _following(self, run: tuple[int, ...]) -> Iterator[int]:
        """The token beside the run's last, then those that begin a phrase just below it."""
        last = self.tokens[run[-1]]
        size = last.word.bottom - last.word.top
        for at in range(run[-1] + 1, len(self.tokens)):
            token = self.tokens[at]
            if token.page != last.page or token.word.top - last.word.top > _DEEPEST_WRAP * size:
                return
            if token.line == last.line:
                if at == run[-1] + 1 and token.left - last.right < _WIDEST_SPACE * size:
                    yield at
            elif token.phrase != self.tokens[at - 1].phrase and token.left < last.right:
                yield at

    @cached_property
    def _digits(self) -> list[bool]:
        return [bool(has_digit(token.text)) for token in self.tokens]

    @cached_property
    def _outlines(self) -> list[str]:
        return [_outline(token.text) for token in self.tokens]


def look_alike(one: str, other: str) -> bool:
    """Whether OCR may have read one text as the other."""
    return _outline(one) == _outline(other)


def _meaning(kind: Kind, value: str) -> str | Decimal:
    return abs(Decimal(value)) if kind in _NUMBERS else value


def _shortest(matches: list[Match]) -> list[Match]:
    """Of "12 200 USD" and "12 200", only the second is the amount."""
    taken: set[int] = set()
    kept = []
    for match in sorted(matches, key=lambda each: len(each.indices)):
        if taken.isdisjoint(match.indices):
            taken.update(match.indices)
            kept.append(match)
    return sorted(kept)


def _unspaced(text: str) -> str:
    return "".join(plain_dashes(fold(text)).split())


def _bare(text: str) -> str:
    return compact(fold(text))


@lru_cache(maxsize=50_000)
def _outline(text: str) -> str:
    """What is left of a text whatever OCR confused in it. The parser has the last word."""
    return _bare(text).replace("L", "1").translate(LETTER_TO_DIGIT)
