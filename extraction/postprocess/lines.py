"""Line items: a row for each amount in the table, with its other cells and its description."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations, groupby, pairwise, product
from typing import NamedTuple

from extraction.features.tokens import Token, text_of
from extraction.parsers.text import has_digit
from extraction.postprocess.candidates import Candidate, Evidence, probability_of
from extraction.postprocess.taxes import Row

_LIKELY, _POSSIBLE = 0.5, 0.04
_MOST_DOUBTFUL_ROWS = 8
# How far above or below its amount a cell may stand, in font sizes.
_REACH = 2.6
# Pages are stacked this far apart, so that one number orders all that is on them.
_PAGE = 100_000
_MULTIPLIES = 15


class _Fragment(NamedTuple):
    """The part of a description that is on one line."""

    tokens: tuple[Token, ...]
    probability: float
    begins: float


def line_items(evidence: Evidence) -> list[Row]:
    amounts = _amounts(evidence)
    if not amounts:
        return []
    heights = [_height(each.first) for each in amounts]
    cells = {
        column: _by_row(evidence.places(f"lines.{column}"), amounts, heights)
        for column in ("quantity", "unit_price", "code", "unit", "tax_percent")
    }
    descriptions = _descriptions(evidence, amounts)
    rows = []
    for index, amount in enumerate(amounts):
        row = {"amount": amount}
        row |= _factors(amount, cells["quantity"][index], cells["unit_price"][index])
        for column in ("code", "unit", "tax_percent"):
            if (offers := cells[column][index]) and offers[0].probability > _LIKELY:
                row[column] = offers[0]
        if description := descriptions[index]:
            row["description"] = description
        # A spreadsheet's unused rows have a zero and nothing else.
        if amount.number or description:
            rows.append(row)
    return rows


def _height(token: Token) -> float:
    return token.page * _PAGE + (token.word.top + token.word.bottom) / 2


def _size(token: Token) -> float:
    return token.word.bottom - token.word.top


def _amounts(evidence: Evidence) -> list[Candidate]:
    """The likeliest amount of each line; doubtful ones count if the table then adds up."""
    places = evidence.distinct_places("lines.amount", _POSSIBLE)
    amounts = [
        max(line, key=lambda each: each.probability)
        for _, line in groupby(places, key=lambda each: each.first.line)
    ]
    targets = {
        abs(each.number)
        for tag in ("subtotal", "net_total", "total")
        for each in evidence.values(tag)
        if each.probability > 0.3
    }
    likely = {each for each in amounts if each.probability > _LIKELY}
    by_doubt = sorted(amounts, key=lambda each: abs(each.probability - _LIKELY))
    doubtful = [each for each in by_doubt[:_MOST_DOUBTFUL_ROWS] if each.probability < 0.98]
    summed = sum((each.number for each in likely), Decimal(0))
    for count in range(4):
        for changes in combinations(doubtful, count):
            change = sum(-each.number if each in likely else each.number for each in changes)
            if abs(summed + change) in targets and summed + change:
                return [each for each in amounts if (each in likely) != (each in changes)]
    return _without_enclosures([each for each in amounts if each in likely], targets)


def _without_enclosures(amounts: list[Candidate], targets: set[Decimal]) -> list[Candidate]:
    """Where the first pages add up by themselves, the later ones only break the items down."""
    running = Decimal(0)
    for count, (amount, following) in enumerate(pairwise(amounts), 1):
        running += amount.number
        if following.first.page > amount.first.page and running and abs(running) in targets:
            return amounts[:count]
    # A later page may be a copy, or list the same items with more detail.
    pages = [list(page) for _, page in groupby(amounts, key=lambda each: each.first.page)]
    tables = {tuple(sorted(each.number for each in page)) for page in pages}
    return pages[0] if len(tables) == 1 else amounts


def _by_row(
    cells: Sequence[Candidate], amounts: Sequence[Candidate], heights: Sequence[float]
) -> list[list[Candidate]]:
    rows: list[list[Candidate]] = [[] for _ in amounts]
    for cell in cells:
        height = _height(cell.first)
        after = bisect_left(heights, height)
        around = range(max(after - 1, 0), min(after + 1, len(heights)))
        row = min(around, key=lambda index: abs(heights[index] - height))
        is_near = abs(heights[row] - height) < _REACH * _size(cell.first)
        if is_near and set(cell.tokens).isdisjoint(amounts[row].tokens):
            rows[row].append(cell)
    return rows


def _factors(amount: Candidate, quantities: list[Candidate], prices: list[Candidate]) -> Row:
    def likelihood(pair: tuple[Candidate | None, Candidate | None]) -> float:
        result = probability_of(pair, (quantities, prices))
        quantity, price = pair
        if quantity and price:
            if not set(quantity.tokens).isdisjoint(price.tokens):
                return 0
            if _multiplies(quantity.number, price.number, amount.number):
                return result * _MULTIPLIES
        return result

    quantity, price = max(
        product([*_with_readings(quantities[:3]), None], [*_with_readings(prices[:3]), None]),
        key=likelihood,
    )
    return {name: each for name, each in (("quantity", quantity), ("unit_price", price)) if each}


def _with_readings(cells: list[Candidate]) -> list[Candidate]:
    """Only the product may tell whether "1,000" is one or a thousand."""
    others = [
        Candidate(reading, each.probability * 0.9, each.tokens)
        for each in cells
        for reading in each.other_readings
    ]
    return cells + others


def _multiplies(quantity: Decimal, price: Decimal, amount: Decimal) -> bool:
    return abs(abs(quantity * price) - abs(amount)) <= Decimal("0.011") + abs(amount) / 500


def _fragments(evidence: Evidence) -> list[_Fragment]:
    tagged, tokens = evidence.tagged("lines.description", 0.1), evidence.tokens
    columns = ("code", "quantity", "unit", "unit_price", "amount", "tax_percent")
    others = {at for column in columns for at in evidence.tagged(f"lines.{column}", 0.7)}
    others |= evidence.tagged("currency", _LIKELY).keys()
    fragments = []
    for _, line in groupby(tagged, key=lambda at: tokens[at].line):
        indices = list(line)
        peak = max(tagged[at][0] for at in indices)
        strong = [at for at in indices if tagged[at][0] > min(peak / 2, 0.4)]
        # Doubtful words amid a description's phrase are part of it.
        phrases = {tokens[at].phrase for at in strong}
        start, end = strong[0], strong[-1] + 1
        while start and _is_loose_word(tokens, start - 1, tokens[start].phrase, others):
            start -= 1
        while end < len(tokens) and _is_loose_word(tokens, end, tokens[end - 1].phrase, others):
            end += 1
        kept = [at for at in range(start, end) if tokens[at].phrase in phrases]
        begins = max(tagged[at][1] for at in strong[:2])
        fragments.append(_Fragment(tuple(tokens[at] for at in kept), peak, begins))
    return fragments


def _is_loose_word(tokens: Sequence[Token], at: int, phrase: int, others: set[int]) -> bool:
    return tokens[at].phrase == phrase and at not in others and not has_digit(tokens[at].text)


def _descriptions(evidence: Evidence, amounts: Sequence[Candidate]) -> list[Candidate | None]:
    """Each begins between the amount above and its own, and runs on until the next one begins."""
    fragments = _fragments(evidence)
    heights = [_height(each.tokens[0]) for each in fragments]
    limits = [_height(each.first) + _size(each.first) * 0.6 for each in amounts]
    ends = [bisect_left(heights, limit) for limit in limits]
    starts: list[int] = []
    for row, amount in enumerate(amounts):
        earliest = max(ends[row - 1], starts[-1] + 1) if row else 0
        above = range(min(earliest, ends[row]), ends[row])
        beside = _height(amount.first) - _size(amount.first) * 0.6

        def fit(at: int, beside: float = beside) -> float:
            fragment = fragments[at]
            return fragment.probability * (fragment.begins + 0.2 * (heights[at] > beside))

        starts.append(max(above, key=fit, default=ends[row]))
    descriptions = []
    for start, end, limit in zip(starts, [*starts[1:], len(fragments)], limits, strict=True):
        parts = fragments[start:end][:1]
        if parts and abs(heights[start] - limit) > 12 * _size(parts[0].tokens[0]):
            parts = []
        for at in range(start + 1, end if parts else 0):
            is_below = heights[at] - heights[at - 1] < _REACH * _size(fragments[at].tokens[0])
            if not is_below or fragments[at].probability < _LIKELY / 2:
                break
            parts.append(fragments[at])
        tokens = tuple(token for part in parts for token in part.tokens)
        descriptions.append(
            Candidate(text_of(tokens), parts[0].probability, tokens) if parts else None
        )
    return descriptions
