import pytest
from django.utils.module_loading import import_string
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from tests.review.program import Program


@pytest.fixture
def api(clerk):
    return Program(clerk)


@pytest.fixture
def run_tasks(db):
    """Runs the tasks of one queue, or of all, in this process."""

    def run_tasks(queue=None):
        queued = OrmQ.objects.filter(**{"key": queue} if queue else {}).order_by("pk")
        while row := queued.first():
            task = SignedPackage.loads(row.payload)
            row.delete()
            import_string(task["func"])(*task["args"])

    return run_tasks
