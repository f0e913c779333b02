"""Accepts have workers look through the invoices that wait, however many those are."""

from django.core.files.base import ContentFile
from django.utils import timezone
from django_q.models import OrmQ

from review import intake, memory, queues, tasks
from review.models import Party
from tests.review.seed import fresh, invoice_pdf, seed


def test_of_a_run_of_updates_only_the_last_looks_at_invoices_of_unknown_suppliers(db, monkeypatch):
    waiting, looked_at = [seed().pk for _ in range(3)], []
    monkeypatch.setattr(memory, "refresh", lambda document: looked_at.append(document.pk))
    for name in "abc":
        queues.update_waiting(Party.objects.create(role="supplier", name=name).pk)

    for task in OrmQ.objects.order_by("pk"):
        tasks.update_waiting(*task.args())

    assert looked_at == waiting


def test_an_upload_is_read_amid_an_update(db):
    seed()
    (document,) = intake.upload(ContentFile(invoice_pdf(), "new.pdf"), user=None)

    tasks.update_waiting(None, timezone.now())

    assert fresh(document).status == "review"
