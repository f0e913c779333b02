"""What stands between the total and the amount due."""

from dataclasses import replace
from decimal import Decimal
from itertools import product

from extraction.postprocess.candidates import Candidate, Evidence

_LIKELY = 0.5
_MOST_CANDIDATES = 3
_ADDS_UP = 20


def choose_balance(
    evidence: Evidence, totals: dict[str, Candidate], currency: str | None
) -> dict[str, Candidate]:
    """The amount due, prepaid, previous balance and rounding, where they are printed."""
    if "total" not in totals:
        return {}
    total = totals["total"].number
    names = ("amount_due", "prepaid", "previous_balance")
    # An invoice may repeat what is due in another currency.
    signs = [each for each in evidence.places("currency") if each.probability > _LIKELY]
    converted = {
        each.first.phrase for each in signs if currency not in (each.value, *each.other_readings)
    }
    converted -= {each.first.phrase for each in signs if each.value == currency}
    options = [
        [
            *[each for each in evidence.values(name) if each.first.phrase not in converted][
                :_MOST_CANDIDATES
            ],
            None,
        ]
        for name in names
    ]

    def likelihood(picks: tuple[Candidate | None, ...]) -> float:
        result = 1.0
        for pick, offers in zip(picks, options, strict=True):
            result *= (
                pick.probability if pick else 1.02 - (offers[0].probability if offers[0] else 0)
            )
        due, prepaid, previous = (each.number if each else Decimal(0) for each in picks)
        owed = total - abs(prepaid).copy_sign(total) + previous
        if picks[0] and abs(owed - due) < 1:
            return result * (_ADDS_UP if prepaid or previous else 2)
        return result

    picks = max(product(*options), key=likelihood)
    chosen = {name: pick for name, pick in zip(names, picks, strict=True) if pick}
    chosen = {name: pick for name, pick in chosen.items() if pick.number or name == "amount_due"}
    if prepaid := chosen.get("prepaid"):
        # Printed with a minus or without, it is taken off the total.
        chosen["prepaid"] = replace(prepaid, value=str(prepaid.number.copy_sign(total)))
    rounding = evidence.values("rounding")
    if rounding and rounding[0].probability > _LIKELY and 0 < abs(rounding[0].number) < 5:
        chosen["rounding"] = rounding[0]
    return chosen
