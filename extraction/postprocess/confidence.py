"""How far each value, and the invoice as a whole, can be trusted."""

import math
from collections.abc import Mapping, Sequence

from extraction.fields import CLOUDSCAN_FIELDS
from extraction.parsers.identifiers import compact
from extraction.postprocess.assignment import empty_cost
from extraction.postprocess.candidates import Candidate, cost

# An invoice is confident when the product of its certainties is at least this.
CERTAIN = 0.94

_AMBIGUOUS = 0.6
# Any stray figure looks like an order number of one or two characters.
_SHORT_ORDER_ID = 0.75


def assigned_certainty(
    name: str, chosen: Mapping[str, Candidate], ranked: Sequence[Candidate]
) -> float:
    """The share of a field's odds that its value has, or that being empty has if it has none."""
    value = chosen.get(name)
    taken = {each.tokens for other, each in chosen.items() if other != name}
    # Words that another field has taken are much less of a rival.
    rivals = sum(
        math.exp(-cost(each.probability)) * (0.3 if each.tokens in taken else 1)
        for each in ranked
        if each is not value
    )
    empty = math.exp(-empty_cost(name))
    if value is None:
        return empty / (empty + rivals)
    odds = math.exp(-cost(value.probability))
    certainty = odds / (odds + rivals + empty)
    if name == "order_id" and len(compact(value.value)) < 3:
        certainty *= _SHORT_ORDER_ID
    return certainty * (_AMBIGUOUS if value.other_readings else 1)


def legibility(candidate: Candidate) -> float:
    return min((token.word.confidence for token in candidate.tokens), default=1.0)


def rests_on_ocr(chosen: Mapping[str, Candidate]) -> bool:
    """OCR can be sure of a wrong character, and nothing checks a number's or a date's."""
    tokens = (token for name in CLOUDSCAN_FIELDS if name in chosen for token in chosen[name].tokens)
    return any(token.word.ocr for token in tokens)


def is_confident(certainties: Mapping[str, float], totals_proven: bool) -> bool:
    # The net total follows from the other two, so their doubts are its own.
    names = ("document_type", *(name for name in CLOUDSCAN_FIELDS if name != "net_total"))
    together = math.prod(certainties.get(name, 0) for name in names)
    return totals_proven and min(together, certainties["net_total"]) >= CERTAIN
