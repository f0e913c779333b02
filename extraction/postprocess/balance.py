"""What stands between the total and the amount due."""

from dataclasses import replace
from decimal import Decimal
from itertools import product

from extraction.postprocess.candidates import Candidate, Evidence, probability_of

_LIKELY = 0.5
_MOST_CANDIDATES = 3
_ADDS_UP = 20
_NAMES = ("amount_due", "prepaid", "previous_balance")


def choose_balance(evidence: Evidence, chosen: dict[str, Candidate]) -> dict[str, Candidate]:
    """The amount due, prepaid, previous balance and rounding, where they are printed."""
    if "total" not in chosen:
        return {}
    total = chosen["total"].number
    converted = _phrases_in_other_currencies(evidence, chosen.get("currency"))
    offers = [
        [each for each in evidence.values(name) if each.first.phrase not in converted]
        for name in _NAMES
    ]

    def likelihood(picks: tuple[Candidate | None, ...]) -> float:
        due, prepaid, previous = (each.number if each else Decimal(0) for each in picks)
        owed = total - prepaid.copy_sign(total) + previous
        if picks[0] and abs(owed - due) < 1:
            return probability_of(picks, offers) * (_ADDS_UP if prepaid or previous else 2)
        return probability_of(picks, offers)

    picks = max(product(*([*each[:_MOST_CANDIDATES], None] for each in offers)), key=likelihood)
    balance = {
        name: pick
        for name, pick in zip(_NAMES, picks, strict=True)
        if pick and (pick.number or name == "amount_due")
    }
    if prepaid := balance.get("prepaid"):
        # Printed with a minus or without, it is taken off the total.
        balance["prepaid"] = replace(prepaid, value=str(prepaid.number.copy_sign(total)))
    rounding = evidence.values("rounding")
    if rounding and rounding[0].probability > _LIKELY and 0 < abs(rounding[0].number) < 5:
        balance["rounding"] = rounding[0]
    return balance


def _phrases_in_other_currencies(evidence: Evidence, currency: Candidate | None) -> set[int]:
    """An invoice may repeat what is due in another currency."""
    own, other = set[int](), set[int]()
    for sign in evidence.places("currency"):
        if currency and sign.probability > _LIKELY:
            is_own = currency.value in (sign.value, *sign.other_readings)
            (own if is_own else other).add(sign.first.phrase)
    return other - own
