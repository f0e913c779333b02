from datetime import timedelta

import pytest
from django.utils.module_loading import import_string
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from review import leases
from tests.review.program import Program


@pytest.fixture
def api(clerk):
    return Program(clerk)


@pytest.fixture
def run_tasks(db, monkeypatch):
    """Runs the tasks of one queue, or of all, in this process."""
    # The thread that renews a lease cannot see into the test's transaction, and would give it up.
    monkeypatch.setattr(leases, "RENEW_EVERY", timedelta(hours=1))

    def run_tasks(queue=None):
        queued = OrmQ.objects.filter(**{"key": queue} if queue else {}).order_by("pk")
        while row := queued.first():
            task = SignedPackage.loads(row.payload)
            row.delete()
            import_string(task["func"])(*task["args"])

    return run_tasks
