"""Inbox, search, review page and accept with 100,000 documents, beside the same with 1,000.

    python -m benchmarks.large_install

Prints the 95th percentile of each request's time, through all of Django, on SQLite.
"""

import random
import time
from collections.abc import Callable
from datetime import date, timedelta
from statistics import quantiles
from typing import Any

from django.core.management import call_command
from django.db import transaction
from django.test import override_settings
from django.utils import timezone

from benchmarks import bench
from review import keys
from review.models import Acceptance, BankAccount, Document, Event, Identifier, Party
from review.summary import search_text
from tests.review.seed import seed
from tests.support.users import create_user, signed_in_client

DOCUMENTS = (1_000, 100_000)
DOCUMENTS_A_SUPPLIER = 20
REPEATS = 41
STATUSES = {"accepted": 970, "rejected": 25, "review": 5}
INBOX_QUERIES = (
    "",
    "tab=accepted",
    "tab=all&sort=due",
    "tab=accepted&sort=-total&page=900",
    "tab=all&q=supplier+17+",
    "tab=accepted&q=zzz",
    "tab=all&q=trading",
    "tab=accepted&q=inv-977&sort=supplier",
    "tab=accepted&flagged=on&sort=-due",
)


def grow(start: int, stop: int, statuses: dict[str, int] = STATUSES) -> None:
    """Add old documents, in these proportions."""
    values = [each.invoice.to_json() for each in bench.invoices(50)]
    dice = random.Random(start)
    numbers = range(start // DOCUMENTS_A_SUPPLIER, stop // DOCUMENTS_A_SUPPLIER)
    with transaction.atomic():
        suppliers = Party.objects.bulk_create(
            Party(role="supplier", name=f"Supplier {number} Trading Ltd") for number in numbers
        )
        Identifier.objects.bulk_create(
            Identifier(party=each, kind="name", key=keys.name_key(each.name)) for each in suppliers
        )
        BankAccount.objects.bulk_create(
            BankAccount(supplier=each, key=str(each.pk), trusted=True) for each in suppliers
        )
        documents = []
        for number in range(start, stop):
            supplier, total = dice.choice(suppliers), f"{dice.uniform(5, 9000):.2f}"
            issued = date.today() - timedelta(dice.randrange(1500))
            name = f"scan-{issued}-{number}.pdf"
            documents.append(
                Document(
                    name=name,
                    sha256=dice.randbytes(32).hex(),
                    status=dice.choices([*statuses], [*statuses.values()])[0],
                    accepted_at=timezone.now(),
                    supplier=supplier,
                    seller_name=supplier.name,
                    seller_name_key=keys.name_key(supplier.name),
                    number=f"INV-{number}",
                    number_key=keys.number_key(f"INV-{number}"),
                    issue_date=issued,
                    due_date=issued + timedelta(30) if number % 10 else None,
                    total=total,
                    flagged=number % 50 == 1,
                    search_text=search_text(f"INV-{number}", supplier.name, total, name),
                )
            )
        Document.objects.bulk_create(documents)
        Acceptance.objects.bulk_create(
            Acceptance(document=each, values=dice.choice(values))
            for each in documents
            if each.status == "accepted"
        )
        Event.objects.bulk_create(Event(document=each, action="uploaded") for each in documents)


def p95(request: Callable[..., Any], urls: list[str]) -> tuple[float, ...]:
    """In milliseconds: by the clock, and of CPU. The first request warms up."""
    times = []
    for url in urls:
        clock, cpu = time.perf_counter(), time.process_time()
        response = request(url)
        times.append((time.perf_counter() - clock, time.process_time() - cpu))
        assert response.status_code == 200, response.content
    columns = zip(*times[1:], strict=True)
    return tuple(1000 * quantiles(each, n=20, method="inclusive")[-1] for each in columns)


def measure(client: Any) -> dict[str, tuple[float, ...]]:
    def accept(url: str) -> Any:
        return client.post(url, {"confirm": ["duplicate"]}, "application/json")

    ids = [seed().pk for _ in range(REPEATS)]
    return {
        **{f"inbox ?{each}": p95(client.get, [f"/?{each}"] * REPEATS) for each in INBOX_QUERIES},
        "API list": p95(client.get, ["/api/documents/"] * REPEATS),
        "review page": p95(client.get, [f"/documents/{pk}/" for pk in ids]),
        "accept": p95(accept, [f"/api/documents/{pk}/accept/" for pk in ids]),
    }


@override_settings(ALLOWED_HOSTS=["testserver"])
def main() -> None:
    call_command("migrate", verbosity=0)
    client = signed_in_client(create_user("clerk"))
    results = []
    for start, stop in zip((0, *DOCUMENTS), DOCUMENTS, strict=False):
        grow(start, stop)
        results.append(measure(client))
    print(f"{'p95, ms by the clock (of CPU)':48}{DOCUMENTS[0]:>12,}{DOCUMENTS[1]:>12,}")
    for name in results[0]:
        print(f"{name:48}", *("{:5.0f} ({:3.0f})".format(*each[name]) for each in results))


if __name__ == "__main__":
    main()
