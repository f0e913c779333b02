"""How lessons change the classifier's probabilities.

Where a clerk had to correct the model, the lesson overrules it. Where the model was right, the
lesson only tips the scales, because a row more or less puts another value at the same spot. A name
beside its old caption overrules the model in either case.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from extraction.classifiers import Tagging
from extraction.features.geometry import Floats
from extraction.features.tokens import text_of
from extraction.fields import FIELDS
from extraction.memory.layout import Layout, Run
from extraction.memory.lesson import Lesson
from extraction.memory.surroundings import Surroundings
from extraction.tags import TAG_INDEX

# After a correction: the probability at the remembered spot, and the factors on its rivals and on
# a value that the clerk removed.
_REMEMBERED, _RIVAL, _REFUSED = 0.97, 0.2, 0.02
# Without one: the factors on the odds at the spot, and elsewhere.
_FOR, _AGAINST = 300, 0.1
_LIKELY = 0.5
_OTHER_PARTY = {"seller_name": "buyer_name", "buyer_name": "seller_name"}


class Evidence:
    def __init__(self, page: Surroundings, lessons: Sequence[Lesson], tagging: Tagging) -> None:
        """The lessons come with the newest first."""
        self._page = page
        self._lessons = [(each, Layout(each.landmarks, page)) for each in lessons]
        self.tagging = Tagging(tagging.inside.copy(), tagging.begins.copy())
        # The fields in which a lesson has overruled the model.
        self.overruled: set[str] = set()
        for name in filter(TAG_INDEX.__contains__, FIELDS):
            self._weigh(name)

    def _weigh(self, name: str) -> None:
        inside = self.tagging.inside[:, TAG_INDEX[name]]
        votes: dict[Run, float] = defaultdict(float)
        for age, (lesson, layout) in enumerate(self._lessons):
            refused = layout.find_all(FIELDS[name], lesson.refused.get(name, ()))
            if refused and not votes:
                inside[self._with_repeats(name, refused)] *= _REFUSED
                self.overruled.add(name)
                return
            for run in self._runs(name, lesson, layout):
                # The newest lesson outweighs all others together, so a correction sticks at once.
                votes[run] += 0.5**age
                if name in lesson.corrected or self._has_its_caption(name, run, lesson):
                    self.overruled.add(name)
        if not votes:
            if self._is_always_empty(name):
                self._tip(name, [])
            return
        if name in self.overruled:
            # A value may have stood in a second place by chance, so the model breaks a tie.
            best = max(votes, key=lambda run: (votes[run], inside[list(run)].mean(), -run[0]))
            self._overrule(name, list(best))
        else:
            self._tip(name, [list(run) for run in votes if votes[run] == max(votes.values())])

    def _has_its_caption(self, name: str, run: Run, lesson: Lesson) -> bool:
        """An amount may have stood beside another's caption by chance, and a name hardly."""
        captions = {spot.before for spot in lesson.spots.get(name, ())} - {""}
        return name in _OTHER_PARTY and self._page.spot(run).before in captions

    def _with_repeats(self, name: str, runs: set[Run]) -> list[int]:
        """The tokens of the runs, and of the same words elsewhere on the page."""
        texts = (text_of([self._page.tokens[at] for at in run]) for run in runs)
        if FIELDS[name].kind == "text":
            finder = self._page.finder
            runs = runs | {
                each.indices for text in texts for each in finder.find(FIELDS[name], text)
            }
        return [at for run in runs for at in run]

    def _is_always_empty(self, name: str) -> bool:
        """The totals are left to their arithmetic."""
        empty = [name in lesson.empty for lesson, layout in self._lessons if layout.is_same]
        return FIELDS[name].group != "totals" and bool(empty) and all(empty)

    def _runs(self, name: str, lesson: Lesson, layout: Layout) -> set[Run]:
        placed = layout.find_all(FIELDS[name], lesson.spots.get(name, ()))
        if name not in lesson.parties:
            return placed
        # A name or tax id is printed again, even where the layout has changed.
        matches = self._page.finder.find(FIELDS[name], lesson.parties[name])
        again = {match.indices for match in matches}
        if in_place := {run for run in again if any(run[0] == each[0] for each in placed)}:
            return in_place
        inside = self.tagging.inside[:, TAG_INDEX[name]]
        is_replaced = any(inside[list(run)].min() > _LIKELY for run in placed)
        # The last recipient may be no more than the delivery address now.
        return placed if FIELDS[name].group == "buyer" and is_replaced else again or placed

    def _overrule(self, name: str, run: list[int]) -> None:
        inside = self.tagging.inside[:, TAG_INDEX[name]]
        level = max(_REMEMBERED, float(inside[run].min()))
        inside *= _RIVAL
        inside[[at for at in (run[0] - 1, run[-1] + 1) if 0 <= at < len(inside)]] = 0
        inside[run] = level
        if other := _OTHER_PARTY.get(name):
            repeats = self._with_repeats(name, {tuple(run)})
            self.tagging.inside[repeats, TAG_INDEX[other]] *= _REFUSED
        self._join(name, run)

    def _tip(self, name: str, runs: list[list[int]]) -> None:
        inside = self.tagging.inside[:, TAG_INDEX[name]]
        factors = np.full_like(inside, _AGAINST)
        for run in runs:
            factors[run] = _FOR
            self._join(name, run)
        inside[:] = _with_odds_times(inside, factors)

    def _join(self, name: str, run: list[int]) -> None:
        begins = self.tagging.begins[:, TAG_INDEX[name]]
        begins[run], begins[run[0]] = 0, 1


def _with_odds_times(probabilities: Floats, factors: Floats) -> Floats:
    weighted = probabilities * factors
    return weighted / (weighted + 1 - probabilities)
