"""How far each value, and the invoice as a whole, can be trusted."""

from collections.abc import Mapping, Sequence

from extraction.fields import CLOUDSCAN_FIELDS
from extraction.postprocess.candidates import Candidate

# Each of CloudScan's fields must be at least this certain for an invoice to be confident.
CERTAIN = 0.9


def certainty(chosen: Candidate | None, ranked: Sequence[Candidate]) -> float:
    """That a field's value is right, or, where it has none, that it is rightly empty."""
    rival = max((each.probability for each in ranked if each is not chosen), default=0)
    if chosen is None:
        return 1 - rival
    return chosen.probability * (1 - rival / 2) * (0.6 if chosen.other_readings else 1)


def legibility(candidate: Candidate) -> float:
    return min((token.word.confidence for token in candidate.tokens), default=1.0)


def is_confident(certainties: Mapping[str, float], totals_proven: bool) -> bool:
    names = ("document_type", *CLOUDSCAN_FIELDS)
    return totals_proven and all(certainties[name] >= CERTAIN for name in names)
