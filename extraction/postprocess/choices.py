"""Fields that the whole document decides: its type, its currency and how it is paid."""

from collections import defaultdict
from dataclasses import replace

from extraction.features.tokens import text_of
from extraction.fields import PAYMENT_METHODS
from extraction.parsers.currencies import parse_currency
from extraction.parsers.locale_data import COUNTRY_CURRENCIES
from extraction.postprocess.candidates import Candidate, Evidence, likeliest_first

# A currency beside the total outweighs those elsewhere, which may be a conversion or a fee.
_BESIDE_TOTAL = 12.0
_MOST_VOTES = 4.0
# Which dollar or crown is meant, where neither a code nor the country says.
_GUESSED = 0.8
# An invoice that shows no currency at all is in its issuer's.
_UNSTATED = 0.97


def document_type(evidence: Evidence) -> Candidate:
    credit, invoice = (
        _strongest(evidence, f"document_type.{each}", each) for each in ("credit_note", "invoice")
    )
    # A title stands high on the first page. Further down, "credit" is a column or a payment.
    is_title = (
        bool(credit.tokens) and credit.first.page == 1 and _is_above_the_items(evidence, credit)
    )
    probability = credit.probability * (1 if is_title else 0.4) * (1 - invoice.probability / 4)
    if probability > 0.4:
        return replace(credit, probability=probability)
    return replace(invoice, probability=1 - probability)


def _is_above_the_items(evidence: Evidence, title: Candidate) -> bool:
    amounts = evidence.distinct_places("lines.amount", 0.5)
    return not amounts or title.first.line < amounts[0].first.line - 2


def payment_method(evidence: Evidence, chosen: dict[str, Candidate]) -> Candidate | None:
    total, due, prepaid = (chosen.get(name) for name in ("total", "amount_due", "prepaid"))
    if (
        total
        and total.number
        and ((due and not due.number) or (prepaid and prepaid.number == total.number))
    ):
        return Candidate("paid", min(each.probability for each in (due, prepaid) if each))
    stated = likeliest_first(
        _strongest(evidence, f"payment_method.{each}", each) for each in PAYMENT_METHODS
    )[0]
    if stated.probability > 0.8:
        return stated
    account = chosen.get("iban") or chosen.get("bank_account")
    return (
        Candidate("transfer", account.probability * (1 - stated.probability)) if account else None
    )


def currencies(evidence: Evidence, total: Candidate | None) -> list[Candidate]:
    """The currencies that the invoice may be in, the likeliest first."""
    conventions = evidence.features.conventions
    places = evidence.places("currency")
    total_line = total.first.line if total and total.tokens else None
    votes: dict[str, float] = defaultdict(float)
    shown: dict[str, Candidate] = {}
    at_home = COUNTRY_CURRENCIES.get(conventions.country or "", [])
    for each in places:
        # Away from home, "Fr" is sooner a Friday and "ft" a length.
        is_a_word = each.first.text.isalpha() and each.value not in (
            *at_home,
            *conventions.currencies,
        )
        vote = each.probability * (0.2 if is_a_word and at_home and each.value != "EUR" else 1)
        votes[each.value] = min(votes[each.value] + vote, _MOST_VOTES)
        shown.setdefault(each.value, each)
    if total and total.tokens:
        beside = [each for each in places if each.first.line == total_line]
        own = parse_currency(total.first.text, conventions)
        nearest = min(
            beside, key=lambda each: abs(each.first.left - total.first.left), default=None
        )
        if own:
            nearest = Candidate(own[0], 1.0, total.tokens, own[1:])
        if nearest:
            votes[nearest.value] += _BESIDE_TOTAL * nearest.probability
            shown[nearest.value] = nearest
    for code in evidence.features.document.codes:
        if value := code.values.get("currency"):
            votes[value] += _MOST_VOTES
            shown.setdefault(value, Candidate(value, 1.0))
    whole = sum(votes.values())
    ranked = likeliest_first(
        replace(shown[value], probability=min(vote, 1) * vote / whole)
        for value, vote in votes.items()
    )
    if ranked and max(votes.values()) > 0.6:
        best = ranked[0]
        is_shared_sign = bool(best.tokens) and len(parse_currency(text_of(best.tokens))) > 1
        if is_shared_sign and best.value not in (*at_home, *conventions.currencies):
            # A dollar with nothing at all to go by is nearly always American.
            is_usual = best.value == "USD" and not conventions.country
            ranked[0] = replace(
                best, probability=best.probability * (0.95 if is_usual else _GUESSED)
            )
        return ranked
    # OCR may have lost the sign.
    probability = _GUESSED if conventions.ocr else _UNSTATED
    return [Candidate(value, probability) for value in at_home[:1]] + ranked


def _strongest(evidence: Evidence, tag: str, value: str) -> Candidate:
    tagged = evidence.tagged(tag)
    if not tagged:
        return Candidate(value, 0.0)
    # Of words that are about as likely, the first.
    at = next(each for each in tagged if tagged[each][0] >= 0.8 * evidence.peak(tag))
    return Candidate(value, tagged[at][0], (evidence.tokens[at],) if tagged[at][0] > 0.3 else ())
