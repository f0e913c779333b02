"""From tagged tokens to candidate values: runs of tokens that pass their field's syntax filter."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from extraction.classifiers import Tagging
from extraction.document import Box
from extraction.features import Features
from extraction.features.tokens import Token, text_of
from extraction.fields import Kind
from extraction.invoice import Value
from extraction.parsers import parse
from extraction.parsers.identifiers import compact, parse_identifier
from extraction.parsers.text import DASHES, fold, has_digit
from extraction.tags import TAG_INDEX, TAGGED_FIELDS

# Tokens less likely than this are not looked at.
FAINT = 0.01
_FAINT_TEXT = 0.06

_MOST_TOKENS: dict[Kind, int] = {"text": 14, "iban": 10, "identifier": 8, "tax_id": 8, "date": 7}
_MOST_TOKENS_OTHERWISE = 4
_MAY_WRAP = ("text", "iban", "identifier", "date")
# In font sizes: how far a value may go on to the right, and below.
_WIDEST_SPACE, _DEEPEST_WRAP = 3.0, 2.4
# The minus of "-€ 12,00" is not in the amount's token.
_SIGNED_CURRENCY = re.compile(rf"[{DASHES}][^\d\s]{{1,3}}").fullmatch
_MONEY_OR_RATE = re.compile(r"[$€£%]|^\d{1,3}([.,]\d{3})+[.,]\d\d$|^\d+,\d\d$").search
# An identifier that is too long for its line breaks after a hyphen.
_HYPHENATED = re.compile(r"\w-$").search
_SPACE_AFTER_HYPHEN = re.compile(r"(?<=\w-) ")
_GROUP = re.compile(r"\d{2,4}|[A-Z]{2}").fullmatch
_FEWEST_CHARACTERS: dict[Kind, int] = {"tax_id": 6, "iban": 12}
_ODD_SHAPE, _CUT_SHORT, _WRAPS = 0.6, 0.6, 0.7
_CUT_NUMBER, _WHOLE_NUMBER = 0.3, 0.6
_SEPARATORS = " ,;:|·•*" + DASHES


@dataclass(frozen=True)
class Candidate:
    value: str
    probability: float
    # Empty for a value that is derived.
    tokens: tuple[Token, ...] = ()
    # What else the same text may mean, such as the date with day and month swapped.
    other_readings: tuple[str, ...] = ()

    @property
    def number(self) -> Decimal:
        return Decimal(self.value)

    @property
    def first(self) -> Token:
        return self.tokens[0]

    def with_odds(self, factor: float) -> "Candidate":
        odds = self.probability * factor
        return replace(self, probability=odds / (odds + 1 - self.probability))

    def to_value(self, confidence: float | None = None) -> Value:
        confidence = self.probability if confidence is None else confidence
        if not self.tokens:
            return Value(self.value, confidence, derived=True)
        page = self.first.page
        box = Box.around(token.box for token in self.tokens if token.page == page)
        return Value(self.value, confidence, page, box)


class Evidence:
    """What the classifier says of a document, as candidates for each tag."""

    def __init__(self, features: Features, tagging: Tagging) -> None:
        self.features, self.tokens, self._tagging = features, features.tokens, tagging
        self._places: dict[str, list[Candidate]] = {}
        # The tokens with the digits of numbers such as "1 234,50 €".
        self._spaced_numbers = [
            tuple(at for at in range(start, end) if has_digit(self.tokens[at].text))
            for start, end, *_ in features.figures.numbers
            if end - start > 1
        ]
        self._amid_number = {at for run in self._spaced_numbers for at in run[1:]}
        self._peaks = tagging.inside.max(axis=0, initial=0).tolist()

    def peak(self, tag: str) -> float:
        return float(self._peaks[TAG_INDEX[tag]])

    def tagged(self, tag: str, least: float = FAINT) -> dict[int, tuple[float, float]]:
        """By token index, the probabilities of being inside a value and of beginning it."""
        if self.peak(tag) < least:
            return {}
        column = TAG_INDEX[tag]
        rows = np.flatnonzero(self._tagging.inside[:, column] >= least)
        inside, begins = self._tagging.inside[rows, column], self._tagging.begins[rows, column]
        both = zip(inside.tolist(), begins.tolist(), strict=True)
        return dict(zip(rows.tolist(), both, strict=True))

    def places(self, tag: str) -> list[Candidate]:
        """Every place where a value may stand, the likeliest first. Places may overlap."""
        if tag not in self._places:
            self._places[tag] = likeliest_first(self._candidates(tag))
        return self._places[tag]

    def distinct_places(self, tag: str, least: float) -> list[Candidate]:
        """The likeliest places that do not overlap, in reading order."""
        taken: set[Token] = set()
        kept = []
        for candidate in self.places(tag):
            if candidate.probability >= least and taken.isdisjoint(candidate.tokens):
                taken.update(candidate.tokens)
                kept.append(candidate)
        return sorted(kept, key=lambda each: (each.first.line, each.first.left))

    def values(self, tag: str) -> list[Candidate]:
        return merged(self.places(tag), TAGGED_FIELDS[tag].kind)

    def _candidates(self, tag: str) -> Iterator[Candidate]:
        field, runs = TAGGED_FIELDS[tag], self._weighed_runs(tag)
        # Any run of words is a text, so those far less likely than the best are too many to parse.
        best = max(runs.values(), default=0) if field.kind == "text" else 0
        for run, probability in runs.items():
            if probability < max(FAINT, best * _FAINT_TEXT):
                continue
            tokens = tuple(self.tokens[at] for at in run)
            text = text_of(tokens)
            if field.kind == "amount" and self._follows_minus(run[0]):
                text = "-" + text
            elif field.kind == "text":
                text = text.strip(_SEPARATORS)
            elif field.kind == "identifier":
                text = _SPACE_AFTER_HYPHEN.sub("", text)
                probability /= 4 if not has_digit(text) or _MONEY_OR_RATE(text) else 1
            readings = parse(field, text, self.features.conventions)
            if not readings and field.kind in _FEWEST_CHARACTERS and _has_digits(text, field.kind):
                # A misprinted or foreign number is still what the invoice says; checks flag it.
                readings, probability = parse_identifier(text), probability * _ODD_SHAPE
            if readings:
                yield Candidate(readings[0], probability, tokens, readings[1:])

    def _weighed_runs(self, tag: str) -> dict[tuple[int, ...], float]:
        """The classifier's runs, with what the kind of value says of where it begins and ends."""
        field, tagged = TAGGED_FIELDS[tag], self.tagged(tag)
        if field.kind == "text":
            # Two names, streets or towns do not follow each other with only a space between.
            tagged = {
                at: (inside, begins / 10 if self._is_joined(at) and at - 1 in tagged else begins)
                for at, (inside, begins) in tagged.items()
            }
        elif field.kind in ("identifier", "tax_id"):
            self._strengthen_first_groups(tagged)
        runs = dict(self._runs(tagged, field.kind))
        if tag.endswith("_name"):
            runs = {run: probability * self._wholeness(run) for run, probability in runs.items()}
        if field.kind == "date":
            # A date's syntax shows where it ends better than the classifier does.
            for start, end, _ in self.features.figures.dates:
                inside = [tagged[at][0] for at in range(start, end) if at in tagged]
                runs[tuple(range(start, end))] = (max(inside, default=0) + sum(inside)) / (
                    end - start + 1
                )
        elif field.kind in ("amount", "quantity"):
            runs = {
                run: probability * (_CUT_NUMBER if self._amid_number & {run[0], run[-1] + 1} else 1)
                for run, probability in runs.items()
            }
            for run in self._spaced_numbers:
                if inside := [tagged[at][0] for at in run if at in tagged]:
                    runs[run] = max(runs.get(run, 0), max(inside) * _WHOLE_NUMBER)
        return runs

    def _is_joined(self, at: int) -> bool:
        """Whether nothing but a space parts a token from the one before it."""
        if not 0 < at < len(self.tokens):
            return False
        before, token = self.tokens[at - 1], self.tokens[at]
        return (
            before.phrase == token.phrase
            and before.word.bold == token.word.bold
            and before.text[-1] not in _SEPARATORS
            and token.text[0] not in _SEPARATORS + "("
        )

    def _strengthen_first_groups(self, tagged: dict[int, tuple[float, float]]) -> None:
        """If the "34" of "12 34 56" is part of a value but does not begin it, so is the "12"."""
        for at in reversed(tagged):
            (inside, begins), before = tagged[at], tagged.get(at - 1)
            if before and self._is_joined(at) and _GROUP(self.tokens[at - 1].text):
                tagged[at - 1] = (max(before[0], inside * (1 - begins)), before[1])

    def _wholeness(self, run: tuple[int, ...]) -> float:
        """A name tends to fill its phrase, and to stay on one line."""
        cuts = self._is_joined(run[0]) + self._is_joined(run[-1] + 1)
        wraps = self.tokens[run[0]].line != self.tokens[run[-1]].line
        return float(_CUT_SHORT**cuts * (_WRAPS if wraps else 1))

    def _follows_minus(self, at: int) -> bool:
        before = self.tokens[at - 1]
        return (
            at > 0 and before.line == self.tokens[at].line and bool(_SIGNED_CURRENCY(before.text))
        )

    def _runs(
        self, tagged: dict[int, tuple[float, float]], kind: Kind
    ) -> Iterator[tuple[tuple[int, ...], float]]:
        """Runs of tagged tokens, each with the probability that exactly it is a value."""
        following = {at: self._following(at, tagged, kind in _MAY_WRAP) for at in tagged}
        preceding = {after: at for at, after in following.items()}
        tagged = tagged | {
            after: (tagged[after][0], 0.0)
            for at, after in following.items()
            if after and kind == "identifier" and _HYPHENATED(self.tokens[at].text)
        }
        for start, (inside, begins) in tagged.items():
            run, weakest, strongest, unbroken = [start], inside, inside, 1.0
            before = tagged[preceding[start]][0] if start in preceding else 0
            for _ in range(_MOST_TOKENS.get(kind, _MOST_TOKENS_OTHERWISE)):
                after = following[run[-1]]
                next_inside, next_begins = (0, 1) if after is None else tagged[after]
                # A neighbour counts against the run as far as it is as likely as the run itself.
                opens = 1 - min(before / strongest, 1) * (1 - begins)
                closes = 1 - min(next_inside / strongest, 1) * (1 - next_begins)
                # One faint word amid a name is more often missed than rightly left out.
                level = (weakest * strongest) ** 0.5 if kind == "text" else weakest
                yield tuple(run), level * unbroken * max(opens, 0.03) * max(closes, 0.03)
                unbroken *= max(1 - next_begins, 0.03)
                if after is None or unbroken < FAINT:
                    break
                run.append(after)
                weakest, strongest = min(weakest, next_inside), max(strongest, next_inside)

    def _following(
        self, at: int, tagged: dict[int, tuple[float, float]], may_wrap: bool
    ) -> int | None:
        """The tagged token with which a value goes on: beside this one, or on the next line."""
        token = self.tokens[at]
        size = token.word.bottom - token.word.top
        if at + 1 in tagged and (beside := self.tokens[at + 1]).line == token.line:
            return at + 1 if beside.left - token.right < _WIDEST_SPACE * size else None
        for index in range(at + 1, len(self.tokens) if may_wrap else 0):
            other = self.tokens[index]
            if other.page != token.page or other.word.top - token.word.top > _DEEPEST_WRAP * size:
                break
            if other.line > token.line and index in tagged and other.left < token.right:
                return index if tagged[index][1] < 0.5 or _HYPHENATED(token.text) else None
        return None


def _has_digits(text: str, kind: Kind) -> bool:
    characters = compact(text)
    if kind == "iban" and not re.match(r"[A-Z]{2}\d\d", characters):
        return False
    return len(characters) >= _FEWEST_CHARACTERS[kind] and sum(map(str.isdigit, characters)) >= 4


def cost(probability: float) -> float:
    """Minus the log odds, bounded because the classifier is never as sure as it says."""
    return -math.log(probability / (1.02 - probability))


def probability_of(
    picks: Sequence[Candidate | None], offers: Sequence[Sequence[Candidate]]
) -> float:
    """Of one pick from each list of offers. Picking none is as likely as the best offer is not."""
    return math.prod(
        pick.probability if pick else 1.02 - (offered[0].probability if offered else 0)
        for pick, offered in zip(picks, offers, strict=True)
    )


def likeliest_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: -each.probability)


def identity(value: str, kind: Kind) -> str | Decimal:
    """What two spellings of one value have in common."""
    return Decimal(value) if kind in ("amount", "quantity", "percent") else compact(fold(value))


def merged(candidates: Sequence[Candidate], kind: Kind) -> list[Candidate]:
    """One candidate a value, at its likeliest place, and likelier for each further place."""
    groups = defaultdict(list)
    for candidate in likeliest_first(candidates):
        groups[identity(candidate.value, kind)].append(candidate)
    values = []
    for best, *others in groups.values():
        doubt = 1 - best.probability
        for other in others[:3]:
            doubt *= 1 - other.probability / 2
        values.append(replace(best, probability=1 - doubt) if others else best)
    return likeliest_first(values)
