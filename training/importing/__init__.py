"""Start from history: invoices that are in the books already, with the values that were booked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from extraction import watchdog
from extraction.many import side_by_side
from review import queues
from review.errors import ReviewError
from training.importing.files import Read, SkipError, already_here, pair_up, read_pair
from training.importing.ledger import Ledger
from training.importing.storing import store_accepted


@dataclass(frozen=True)
class Outcome:
    # A file, or a row of the ledger.
    subject: str
    imported: bool
    note: str


def import_accepted(files: Sequence[Path], ledger: Ledger | None, jobs: int) -> Iterator[Outcome]:
    """One outcome for each document, and then one for each row of the ledger that found none."""
    pairs = pair_up(files)
    ledger = ledger.matched_to([pair.path for pair in pairs]) if ledger else None
    known = already_here(pairs)
    for pair, number in known.items():
        if ledger:
            ledger.set_aside(pair.path, number)
        yield Outcome(str(pair.path), False, "It is here already.")
    new = [pair for pair in pairs if pair not in known]
    crashed = SkipError(f"{watchdog.limits_passed()}.")
    for pair, read in zip(new, side_by_side(read_pair, new, jobs, lambda _: crashed), strict=True):
        try:
            if isinstance(read, SkipError):
                raise read
            yield Outcome(str(pair.path), True, _import(pair.path, read, ledger))
        except (SkipError, ReviewError, OSError) as reason:
            yield Outcome(str(pair.path), False, str(reason))
    if new:
        queues.update_waiting()
    for row in ledger.unused() if ledger else ():
        yield Outcome(f"Row {row.number} of the ledger", False, "No document was matched to it.")


def _import(path: Path, read: Read, ledger: Ledger | None) -> str:
    booked = read.stated
    if booked and ledger:
        ledger.set_aside(path, booked.invoice.text("number") or "")
    elif ledger:
        booked = ledger.values_for(path, read.words)
    if booked is None:
        raise SkipError("It has no values: no XML in it or beside it, and no ledger.")
    unfound = store_accepted(path, read, booked)
    return booked.source + (f"; not on the page: {', '.join(unfound)}" if unfound else "")
