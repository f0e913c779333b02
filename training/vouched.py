"""Which accepted invoices may teach a model, and which of those are held out to score it."""

from django.db.models import Count, Max, Q, QuerySet

from review.models import Acceptance

# About a fifth of all files. The hash decides, so no version ever trains on one of them.
HELD_OUT = Q(document__sha256__lt="3333")


def vouched() -> QuerySet[Acceptance]:
    """Those that a person accepted or imported: an automatic accept merely repeats the model."""
    with_a_page = Acceptance.objects.filter(automatic=False, document__pages__number=1)
    return with_a_page.select_related("document__reading")


def fingerprint() -> str:
    """Changes with each accept and undo."""
    state = vouched().aggregate(count=Count("pk"), last=Max("document__accepted_at"))
    return f"{state['count']} {state['last']}"
