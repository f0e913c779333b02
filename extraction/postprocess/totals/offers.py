"""The candidates for the totals and the tax rate, and the other figures that bear on them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations

from extraction.features.tokens import text_of
from extraction.postprocess.candidates import Candidate, Evidence, likeliest_first, merged
from extraction.postprocess.taxes import Row, sum_of

LIKELY = 0.5
_MOST_CANDIDATES = 6
_LAST_RESORT = 0.1
_BARE = 0.2
_HAS_CENTS = re.compile(r"[.,]\d\d(?!\d)").search

# A field also takes the candidates of tags that are often the same figure, at these discounts.
_NET_TAGS = {"net_total": 1, "subtotal": 0.1, "taxes.base": 0.05}
_TAX_TAGS = {"tax_total": 1, "taxes.amount": 0.3}
_TOTAL_TAGS = {"total": 1, "amount_due": 0.3, "net_total": 0.02, "subtotal": 0.02}
_RATE_TAGS = {"tax_percent": 1, "taxes.rate": 0.6, "lines.tax_percent": 0.6}


@dataclass(frozen=True)
class Offers:
    nets: list[Candidate]
    taxes: list[Candidate]
    totals: list[Candidate]
    rates: list[Candidate]
    # Untagged percentages, which count as the rate only where arithmetic bears them out.
    percentages: list[Candidate]
    tax_rows: Sequence[Row]
    bases: list[Decimal]
    line_sum: Decimal | None
    charge_sum: Decimal
    subtotal: Decimal | None
    rounding: Decimal | None
    due: Decimal | None


def gather(
    evidence: Evidence, lines: Sequence[Row], tax_rows: Sequence[Row], charges: Sequence[Row]
) -> Offers:
    line_sum = sum_of(lines) if lines else None
    bases = list({row["base"].number: row["base"] for row in tax_rows if "base" in row}.values())
    nets = _offers(evidence, _NET_TAGS, *_summed(bases, 0.6))
    totals = _offers(evidence, _TOTAL_TAGS)
    if not totals or totals[0].probability <= _LAST_RESORT:
        totals[:0] = _last_resort(evidence, line_sum, nets)
    gaps = {abs(total.number - net.number) for net in nets for total in totals}
    row_taxes = [row["amount"] for row in tax_rows if row["amount"].number]
    rates = _offers(evidence, _RATE_TAGS)
    taxes = _offers(evidence, _TAX_TAGS, *_summed(row_taxes, 0.9), *_fillers(evidence, gaps))
    return Offers(
        nets=nets,
        taxes=_written_like(totals[0], taxes) if totals else taxes,
        totals=totals,
        rates=rates,
        percentages=[] if rates and rates[0].probability > LIKELY else _percentages(evidence),
        tax_rows=tax_rows,
        bases=[each.number for each in bases],
        line_sum=line_sum,
        charge_sum=sum_of(charges),
        subtotal=_likely(evidence, "subtotal"),
        rounding=_likely(evidence, "rounding"),
        due=_likely(evidence, "amount_due"),
    )


def _offers(evidence: Evidence, tags: Mapping[str, float], *more: Candidate) -> list[Candidate]:
    discounted = [
        replace(each, probability=each.probability * weight)
        for tag, weight in tags.items()
        for each in evidence.values(tag)[: _MOST_CANDIDATES if weight == 1 else 3]
    ]
    return merged([*discounted, *more], "amount")[:_MOST_CANDIDATES]


def _written_like(total: Candidate, amounts: list[Candidate]) -> list[Candidate]:
    """Beside a total with cents, a bare whole number is sooner a count or a rate."""
    if not _HAS_CENTS(text_of(total.tokens)):
        return amounts
    return likeliest_first(
        replace(each, probability=each.probability * _BARE)
        if each.number and text_of(each.tokens).isdigit()
        else each
        for each in amounts
    )


def _likely(evidence: Evidence, tag: str) -> Decimal | None:
    return next((each.number for each in evidence.values(tag) if each.probability > LIKELY), None)


def _summed(amounts: Sequence[Candidate], weight: float) -> Iterator[Candidate]:
    if len(amounts) > 1:
        probability = weight * min(each.probability for each in amounts)
        yield Candidate(str(sum(each.number for each in amounts)), probability)


def _fillers(evidence: Evidence, gaps: set[Decimal]) -> list[Candidate]:
    """Sums of two or three taxes that close a gap between a net total and a total."""
    places = {
        each.first: each
        for tag in _TAX_TAGS
        for each in evidence.distinct_places(tag, 0.05)
        if each.number
    }
    likeliest = likeliest_first(places.values())[:4]
    groups = (*combinations(likeliest, 2), *combinations(likeliest, 3))
    sums = (each for group in groups for each in _summed(group, 0.4))
    return list({each.value: each for each in sums if abs(each.number) in gaps}.values())


def _last_resort(
    evidence: Evidence, line_sum: Decimal | None, nets: Sequence[Candidate]
) -> list[Candidate]:
    """Where nothing looks like a total: the sum of the lines, or else the largest amount."""
    if line_sum:
        return [] if nets else [Candidate(str(line_sum), _LAST_RESORT)]
    amounts = [each for each in evidence.features.figures.numbers if each.is_money]
    return [
        Candidate(f"{value:.2f}", _LAST_RESORT, tuple(evidence.tokens[start:end]))
        for start, end, value, *_ in sorted(amounts, key=lambda each: abs(each.value))[-1:]
    ]


def _percentages(evidence: Evidence) -> list[Candidate]:
    by_value = {each.value: each for each in evidence.features.figures.numbers if each.is_percent}
    return [
        Candidate(f"{value:g}", LIKELY, tuple(evidence.tokens[start:end]))
        for start, end, value, *_ in by_value.values()
    ]
