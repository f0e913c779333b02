"""Choose the fields that have no arithmetic between them, so that no two take the same words."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
from scipy.optimize import linear_sum_assignment

from extraction.fields import FIELDS
from extraction.parsers.identifiers import checksum, compact
from extraction.postprocess.candidates import Candidate, Evidence, cost, identity, likeliest_first
from extraction.postprocess.names import weighed_names

# Fields that compete for a place on the page.
_BY_PLACE = (
    ("number", "order_id", "customer_number", "original_invoice"),
    ("issue_date", "due_date"),
    *(
        (f"seller_{part}", f"buyer_{part}")
        for part in ("street", "postcode", "city", "country")
    ),
)  # fmt: skip
# Fields that cannot have the same value, wherever it stands.
_BY_VALUE = tuple((f"seller_{part}", f"buyer_{part}") for part in ("name", "tax_id", "register_id"))
# These often share their words with another field.
_ALONE = ("delivery_date", "payment_reference", "payment_terms", "iban", "bic", "bank_account")

# The probability below which a field is better left empty. Nearly all invoices have the first ones.
_LEAST = {"number": 0.1, "issue_date": 0.02, "seller_name": 0.12, "buyer_name": 0.2, "iban": 0.2}
_LEAST_OTHERWISE = 0.4
_MOST_CANDIDATES = 6
_IMPOSSIBLE = 1e6
_MISREAD = 0.85
# A date in the sentence that says where to pay says by when.
_SAYS_WHERE_TO_PAY = 50
# What only a payment code says is offered as a runner-up.
_ONLY_CODED = 0.03


def ranked_candidates(evidence: Evidence) -> dict[str, list[Candidate]]:
    names = [*(name for group in _BY_PLACE + _BY_VALUE for name in group), *_ALONE]
    return {name: _weighed(evidence, name)[:_MOST_CANDIDATES] for name in names}


def assign(ranked: Mapping[str, Sequence[Candidate]]) -> dict[str, Candidate]:
    chosen: dict[str, Candidate] = {}
    for names in (*_BY_PLACE, *((name,) for name in _ALONE)):
        chosen.update(_hungarian(names, ranked, lambda each: each.tokens[-1:] or each.value))
    for names in _BY_VALUE:
        chosen.update(_hungarian(names, ranked, lambda each: identity(each.value, "text")))
    return chosen


def empty_cost(name: str) -> float:
    return cost(_LEAST.get(name, _LEAST_OTHERWISE))


def _hungarian(
    names: Sequence[str],
    ranked: Mapping[str, Sequence[Candidate]],
    key: Callable[[Candidate], Hashable],
) -> Iterator[tuple[str, Candidate]]:
    offers = [{key(each): each for each in reversed(ranked[name])} for name in names]
    keys = list(dict.fromkeys(each for offer in offers for each in offer))
    # The last columns are for staying empty.
    costs = np.full((len(names), len(keys) + len(names)), _IMPOSSIBLE)
    for row, (name, offer) in enumerate(zip(names, offers, strict=True)):
        costs[row, len(keys) :] = empty_cost(name)
        for each, candidate in offer.items():
            costs[row, keys.index(each)] = cost(candidate.probability)
    for row, column in np.transpose(linear_sum_assignment(costs)).tolist():
        if column < len(keys):
            yield names[row], offers[row][keys[column]]


def _weighed(evidence: Evidence, name: str) -> list[Candidate]:
    """A field's values, with what check digits and payment codes add to the classifier's view."""
    kind, country = FIELDS[name].kind, evidence.features.conventions.country
    candidates = evidence.values(name)
    if kind in ("iban", "tax_id") and len(candidates) > 1:
        odds = {True: 2.0, None: 1.0, False: 0.7}
        candidates = [
            each.with_odds(odds[checksum(kind, each.value, country)]) for each in candidates
        ]
    if name == "order_id":
        dates = {each.text for each in evidence.features.figures.dates if not each.text.isdigit()}
        candidates = [each.with_odds(0.1) if each.value in dates else each for each in candidates]
    if name == "due_date":
        candidates = [_apart_from_issue_date(each, evidence) for each in candidates]
    if name == "due_date":
        paying = _phrases_with_an_account(evidence)
        candidates = [
            each.with_odds(_SAYS_WHERE_TO_PAY if each.first.phrase in paying else 1)
            for each in candidates
        ]
    if name.endswith("_name"):
        candidates = weighed_names(candidates)
    for code in evidence.features.document.codes:
        if value := code.values.get(name):
            candidates = _with_coded(candidates, value)
    return likeliest_first(candidates)


def _apart_from_issue_date(due: Candidate, evidence: Evidence) -> Candidate:
    """An invoice that is due at once prints one date twice, and both places may have both tags."""
    issued = {token for each in evidence.values("issue_date")[:1] for token in each.tokens}
    if issued.isdisjoint(due.tokens):
        return due
    places = (each for each in evidence.places("due_date") if issued.isdisjoint(each.tokens))
    return next((each for each in places if each.value == due.value), due)


def _phrases_with_an_account(evidence: Evidence) -> set[int]:
    places = (*evidence.places("iban"), *evidence.places("bank_account"))
    return {each.first.phrase for each in places if each.probability > 0.5}


def _with_coded(candidates: list[Candidate], value: str) -> list[Candidate]:
    """A payment code confirms a printed value, or mends OCR's reading of it. It overrides none."""
    for each in candidates:
        likeness = SequenceMatcher(None, compact(each.value), compact(value)).ratio()
        if likeness == 1 or (likeness > _MISREAD and each.tokens and each.first.word.ocr):
            confirmed = replace(each, value=each.value if likeness == 1 else value, probability=1.0)
            return [confirmed, *(other for other in candidates if other is not each)]
    return [*candidates, Candidate(value, _ONLY_CODED)]
