"""Find the rows of a table on the page, where each of its values may stand in many places."""

from collections.abc import Mapping, Sequence

from extraction.features.tokens import Token
from extraction.matching import Match

# A row's cells stand within this many lines of its amount.
REACH = 3
# Each takes the rightmost place that is left, as columns mostly stand in the reverse of this order.
_ORDER = ("amount", "base", "description", "code", "unit_price", "tax_percent", "quantity")

Candidates = Mapping[str, Sequence[Match]]


def place_rows(rows: Sequence[Candidates], tokens: Sequence[Token]) -> list[dict[str, Match]]:
    """For each row, the one place of each cell that was found. No token serves two cells."""
    placed = []
    taken: set[int] = set()
    used_lines: set[int] = set()
    for row in rows:
        anchors = row.get("amount") or row.get("unit_price") or ()
        lines = sorted({line_of(each, tokens) for each in anchors} - used_lines)
        # Of rows that look alike, the first takes the first line.
        line = max(lines, key=lambda each: _fit(row, each, tokens), default=None)
        cells = {} if line is None else _cells(row, line, tokens, taken)
        if line is not None:
            used_lines.add(line)
        placed.append(cells)
    return placed


def line_of(match: Match, tokens: Sequence[Token]) -> int:
    return tokens[match.indices[0]].line


def _distance(match: Match, line: int, tokens: Sequence[Token]) -> int:
    return max(line_of(match, tokens) - line, line - tokens[match.indices[-1]].line, 0)


def _fit(row: Candidates, line: int, tokens: Sequence[Token]) -> float:
    distances = (
        min(_distance(each, line, tokens) for each in matches)
        for matches in row.values()
        if matches
    )
    return sum(1 / (1 + distance) for distance in distances if distance <= REACH)


def _cells(
    row: Candidates, line: int, tokens: Sequence[Token], taken: set[int]
) -> dict[str, Match]:
    cells = {}
    for column in sorted(row, key=lambda each: (*_ORDER, each).index(each)):
        # A number is too common to be trusted far from its row.
        reach = REACH if column in ("description", "code") else 1
        near = [
            each
            for each in row[column]
            if _distance(each, line, tokens) <= reach and taken.isdisjoint(each.indices)
        ]
        if near:
            cells[column] = min(
                near, key=lambda each: (_distance(each, line, tokens), -each.indices[0])
            )
            taken.update(cells[column].indices)
    return cells
