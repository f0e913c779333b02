"""How the numbers on a page relate: sums, products and rates, which hold in every language."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

from extraction.features.ngrams import Number
from extraction.features.tokens import Token

RELATIONS = (
    "sum", "larger_addend", "smaller_addend", "rate", "taxed", "tax", "with_tax",
    "first_factor", "second_factor", "product", "column_sum", "column_addend",
)  # fmt: skip

# Every pair of amounts is tried, so a page with very many is judged by its last ones.
_MOST_AMOUNTS = 60
_MOST_IN_A_ROW = 9
_HIGHEST_RATE = 30
_COLUMN_WIDTH = 25

Related = Iterator[tuple[Number, str]]


def relations(numbers: Sequence[Number], tokens: Sequence[Token]) -> Related:
    """Each of a page's numbers with each of the `RELATIONS` in which it stands."""
    amounts = [each for each in numbers if each.value and _may_be_amount(each)]
    by_cents = defaultdict(list)
    for amount in amounts[-_MOST_AMOUNTS * 2 :]:
        by_cents[_cents(amount)].append(amount)
    by_cents = defaultdict(list, list(by_cents.items())[-_MOST_AMOUNTS:])
    yield from _sums(by_cents)
    yield from _taxes(by_cents, numbers)
    yield from _column_sums(amounts, tokens)
    for _, row in groupby(numbers, key=lambda each: tokens[each.start].line):
        yield from _products(list(row)[-_MOST_IN_A_ROW:])


def _may_be_amount(number: Number) -> bool:
    return number.is_money or (not number.is_percent and 10 <= abs(number.value) < 1e8)


def _cents(number: Number) -> int:
    return round(abs(number.value) * 100)


def _sums(by_cents: dict[int, list[Number]]) -> Related:
    for smaller, larger in combinations(sorted(by_cents), 2):
        if smaller + larger in by_cents:
            yield from ((each, "sum") for each in by_cents[smaller + larger])
            yield from ((each, "larger_addend") for each in by_cents[larger])
            yield from ((each, "smaller_addend") for each in by_cents[smaller])


def _taxes(by_cents: dict[int, list[Number]], numbers: Sequence[Number]) -> Related:
    rates = defaultdict(list)
    for number in numbers:
        if 0 < number.value <= _HIGHEST_RATE and (number.is_percent or number.value % 1 == 0):
            rates[number.value].append(number)
    for rate, printed in rates.items():
        if rate < 4 and not any(each.is_percent for each in printed):
            continue
        for base in by_cents:
            exact = round(base * rate / 100)
            for tax in (exact, exact - 1, exact + 1):
                found = {"tax": tax, "with_tax": base + tax}
                found = {name: cents for name, cents in found.items() if cents in by_cents}
                if found and tax > 20:
                    yield from ((each, "rate") for each in printed)
                    for name, cents in {**found, "taxed": base}.items():
                        yield from ((each, name) for each in by_cents[cents])


def _products(row: list[Number]) -> Related:
    for first, second, product in combinations([each for each in row if each.value], 3):
        error = abs(abs(first.value * second.value) - abs(product.value))
        if error <= 0.006 + abs(product.value) / 2000 and not second.is_percent:
            yield from ((first, "first_factor"), (second, "second_factor"), (product, "product"))


def _column_sums(amounts: Sequence[Number], tokens: Sequence[Token]) -> Related:
    """Amounts that are the sum of two or more which stand in one column above them."""
    printed = Counter(map(_cents, amounts))
    columns: dict[float, list[Number]] = {}
    for amount in amounts:
        right = tokens[amount.end - 1].right
        edge = next((edge for edge in columns if abs(edge - right) < _COLUMN_WIDTH), right)
        columns.setdefault(edge, []).append(amount)
    for column in columns.values():
        for first in range(min(len(column), 3)):
            running = column[first].value
            for last in range(first + 1, len(column)):
                running += column[last].value
                if (cents := round(abs(running) * 100)) in printed:
                    yield from ((each, "column_sum") for each in amounts if _cents(each) == cents)
                    yield from ((each, "column_addend") for each in column[first : last + 1])
                    break
