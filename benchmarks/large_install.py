"""Inbox, search, review page and accept with 100,000 documents, beside the same with 1,000.

    python -m benchmarks.large_install

Prints the 95th percentile of each request's CPU time, through all of Django, on SQLite.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from statistics import quantiles
from typing import Any

import django

DOCUMENTS = (1_000, 100_000)
DOCUMENTS_A_SUPPLIER = 20
REPEATS = 21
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


def grow(start: int, stop: int) -> None:
    """Add old documents: most accepted, some rejected, a few waiting."""
    from django.db import transaction
    from django.utils import timezone

    from review import keys
    from review.models import Acceptance, BankAccount, Document, Event, Identifier, Party
    from review.summary import search_text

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
                    status=dice.choices(["accepted", "rejected", "review"], [970, 25, 5])[0],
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
            Acceptance(document=each, values={}) for each in documents if each.status == "accepted"
        )
        Event.objects.bulk_create(Event(document=each, action="uploaded") for each in documents)


def p95(request: Callable[..., Any], urls: list[str]) -> float:
    times = []
    for url in urls:
        started = time.process_time()
        response = request(url)
        times.append(1000 * (time.process_time() - started))
        assert response.status_code == 200, response.content
    return quantiles(times[1:], n=20, method="inclusive")[-1]


def measure(client: Any) -> dict[str, float]:
    from tests.review.seed import seed

    def accept(url: str) -> Any:
        return client.post(url, {"confirm": ["duplicate"]}, "application/json")

    ids = [seed().pk for _ in range(REPEATS)]
    return {
        **{f"inbox ?{each}": p95(client.get, [f"/?{each}"] * REPEATS) for each in INBOX_QUERIES},
        "review page": p95(client.get, [f"/documents/{pk}/" for pk in ids]),
        "accept": p95(accept, [f"/api/documents/{pk}/accept/" for pk in ids]),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            CLOUDSCAN_DATA_DIR=folder,
            CLOUDSCAN_SECRET_KEY="only-for-this-benchmark",
            CLOUDSCAN_ALLOWED_HOSTS="testserver",
            DATABASE_URL="",
            DJANGO_SETTINGS_MODULE="cloudscan_web.settings",
        )
        django.setup()
        from django.core.management import call_command

        from tests.support.users import create_user, signed_in_client

        call_command("migrate", verbosity=0)
        client = signed_in_client(create_user("clerk"))
        results = []
        for start, stop in zip((0, *DOCUMENTS), DOCUMENTS, strict=False):
            grow(start, stop)
            results.append(measure(client))
    print(f"{'p95, ms of CPU':48}{DOCUMENTS[0]:>8,}{DOCUMENTS[1]:>9,}  ratio")
    small, large = results
    for name in small:
        print(f"{name:48}{small[name]:8.0f}{large[name]:9.0f}{large[name] / small[name]:7.1f}")


if __name__ == "__main__":
    main()
