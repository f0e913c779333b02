"""Which suppliers have a page's layout, by the words that stand in the same columns.

That never says who sent an invoice, since templates are shared. It says whose lessons may help.
"""

from collections.abc import Iterable
from zlib import crc32

from django.db.models import Count

from extraction.document import Page
from review.keys import plain_key
from review.models import Acceptance, LayoutMark, Party

COLUMNS = 25
# Every page takes its words in the same shuffled order, so the first few make a fair sample.
KEPT_WORDS, SOUGHT_WORDS = 30, 120
FEWEST_SHARED = 9
_FEWEST_LETTERS, _MOST_CANDIDATES = 3, 10


def remember(acceptance: Acceptance, page: Page) -> None:
    LayoutMark.objects.bulk_create(
        LayoutMark(acceptance=acceptance, mark=f"{word} {round(place)}")
        for word, place in _sample(page, KEPT_WORDS)
    )


def forget(supplier: Party, *, keep: Iterable[int]) -> None:
    """`keep` holds the ids of documents."""
    theirs = LayoutMark.objects.filter(acceptance__document__supplier=supplier)
    theirs.exclude(acceptance__in=keep).delete()


def suppliers_with(page: Page) -> list[int]:
    """Their ids, the closest first."""
    # A word near the edge of a column may have stood just across it.
    marks = [
        f"{word} {int(place) + side}"
        for word, place in _sample(page, SOUGHT_WORDS)
        for side in (0, 1)
    ]
    shared = LayoutMark.objects.filter(mark__in=marks).values("acceptance")
    enough = shared.annotate(count=Count("pk")).filter(count__gte=FEWEST_SHARED)
    closest = enough.order_by("-count", "-acceptance")[:_MOST_CANDIDATES]
    return list(filter(None, closest.values_list("acceptance__document__supplier", flat=True)))


def _sample(page: Page, size: int) -> list[tuple[str, float]]:
    """Words, each with its first place on the page in columns from the left."""
    places = {
        key: COLUMNS * word.left / page.width
        for word in reversed(page.words)
        if len(key := plain_key(word.text)) >= _FEWEST_LETTERS and key.isalpha()
    }
    return sorted(places.items(), key=lambda each: crc32(each[0].encode()))[:size]
