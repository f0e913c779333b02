"""Retrains in this process, made short."""

from dataclasses import replace
from datetime import timedelta
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from django_q.models import Schedule

from extraction.invoice import Value
from extraction.models import ModelVersion
from extraction.serving import serving
from review import actions
from review.models import Acceptance
from tests.review.seed import invoice_pdf, seed
from tests.support.clerk import receive
from tests.training.learning.history import accept_history, stored_version
from training import retraining
from training.models import Retrain, UnfoundValue
from training.retraining import recipe
from training.retraining.run import run
from training.vouched import HELD_OUT, vouched

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _short(monkeypatch):
    monkeypatch.setitem(recipe.EFFORTS, "normal", recipe.Effort(looks=30, generated=6, exams=6))


def retrain(*arguments):
    call_command("retrain", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


def test_with_too_little_data_it_says_so(clerk):
    actions.accept(seed(), user=clerk)
    assert "Too little data" in retrain()
    assert not ModelVersion.objects.exists()


def test_values_of_other_invoices_are_not_promoted(clerk):
    accept_history(clerk, lambda invoices: invoices[1:] + invoices[:1])
    assert "Version" in (said := retrain()) and "was not promoted" in said
    assert "are not on their pages" in said
    assert serving().version is None
    assert UnfoundValue.objects.filter(tag="number").count() == vouched().count()


def test_the_holdout_automatic_accepts_and_undone_ones_teach_nothing(clerk, monkeypatch):
    def stop(name, accepted, effort, progress):
        taught.extend(accepted)
        raise KeyboardInterrupt

    taught = []
    monkeypatch.setattr("training.retraining.run.new_model", stop)
    monkeypatch.setattr("training.retraining.run.FEWEST_TRAINING", 1)
    accept_history(clerk)
    automatic, undone, *others = vouched().exclude(HELD_OUT)
    Acceptance.objects.filter(pk=automatic.pk).update(automatic=True)
    actions.undo(undone.document, user=clerk)

    with pytest.raises(CommandError, match="Cancelled"):
        retrain()
    pages = {each.features.document.pages[0].lines for each in taught}
    assert pages == {each.document.pages.first().read().lines for each in others}


@pytest.mark.parametrize("classifier", ["logistic", "decision-tree"])
def test_another_classifier_loses_but_serves_once_activated(clerk, admin_client, classifier):
    accept_history(clerk)
    assert "was not promoted" in retrain("--classifier", classifier)
    version = ModelVersion.objects.get()

    admin_client.post(f"/admin/training/version/{version.pk}/activate/")
    document = receive(invoice_pdf())
    assert (document.status, document.reading.model_version) == ("review", version)
    assert document.events.get(action="read").note == str(version)


def test_a_cancelled_retrain_stops_and_leaves_no_version(clerk):
    def cancel_in_training(share, message):
        stages.append(message)
        if message == "Training":
            retraining.cancel(started)

    accept_history(clerk)
    started, stages = retraining.open_retrain(), []
    run(started.pk, cancel_in_training)
    assert stages[-1] == "Training"
    assert Retrain.objects.get().status == "cancelled"
    assert not ModelVersion.objects.exists()


@pytest.mark.parametrize(
    ("status", "cause"), [("queued", "No training worker took it"), ("running", "It broke off")]
)
def test_only_one_retrain_runs_at_a_time_unless_it_has_gone_silent(status, cause):
    first = Retrain.objects.create(status=status, host="another")
    with pytest.raises(CommandError, match="under way"):
        retrain()
    Retrain.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    retraining.enqueue()
    first.refresh_from_db()
    assert first.status == "failed" and first.message.startswith(cause)


def test_the_schedule_retrains_only_after_something_was_accepted(clerk, admin_client, run_tasks):
    def nights_that_retrain():
        retraining.on_schedule()
        run_tasks("training")
        return Retrain.objects.count()

    admin_client.post("/admin/training/retrain/schedule/", {"schedule": Schedule.DAILY})
    nightly = Schedule.objects.get(func="training.retraining.on_schedule")
    assert timezone.localtime(nightly.next_run).hour == 2
    assert timedelta(0) < nightly.next_run - timezone.now() < timedelta(hours=25)
    assert [nights_that_retrain(), nights_that_retrain()] == [1, 1]
    actions.accept(seed(), user=clerk)
    assert nights_that_retrain() == 2

    admin_client.post("/admin/training/retrain/schedule/", {"schedule": ""})
    assert retraining.schedule() == ""


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"?")])
def test_a_version_that_does_not_load_gives_way_visibly(admin_client, damage):
    version = stored_version(is_active=True, sha256="0" * 64)
    damage(Path(version.weights.path))
    document = receive(invoice_pdf(number="R-77"))
    assert (document.number, document.reading.model_version) == ("R-77", None)
    assert f"{version} of the model cannot be loaded" in admin_client.get("/").text


def test_a_version_is_confident_only_above_its_own_bar():
    version = stored_version(is_active=True, least_sureness=0.995)
    invoice = seed(confident=True).reading.invoice
    sure = {name: Value(each.value, 0.999) for name, each in invoice.fields.items()}
    assert serving().version == version.pk
    assert not serving().calibrated(invoice).confident
    assert serving().calibrated(replace(invoice, fields=sure)).confident


def test_only_a_version_that_has_read_nothing_can_be_deleted(
    admin_client, django_capture_on_commit_callbacks
):
    def delete(version):
        with django_capture_on_commit_callbacks(execute=True):
            admin_client.post(f"/admin/training/version/{version.pk}/delete/", {"post": "yes"})
        return not ModelVersion.objects.filter(pk=version.pk).exists()

    used, unused = stored_version(is_active=True), stored_version()
    receive(invoice_pdf())
    ModelVersion.activate(None)
    Retrain.objects.create(version=unused, is_open=None)
    assert (delete(used), delete(unused)) == (False, True)
    assert Path(used.weights.path).exists()


def test_a_value_that_is_not_on_the_page_is_listed_until_it_is_mended(
    clerk, admin_client, run_tasks
):
    def listed():
        run_tasks("default")
        return admin_client.get("/admin/training/unfoundvalue/?field=number&q=77").text

    document = receive(invoice_pdf(number="R-77"))
    url = f"/api/documents/{document.pk}/accept/"
    admin_client.post(url, {"fields": {"number": "<b>R-771"}}, "application/json")
    assert "&lt;b&gt;R-771" in listed() and document.get_absolute_url() in listed()

    actions.undo(document, user=clerk)
    admin_client.post(url, {"fields": {"number": "R-77"}}, "application/json")
    assert "R-77" not in listed()
