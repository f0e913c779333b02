"""From an upload to a document in review, whatever goes wrong on the way."""

import errno
import os
import subprocess
import sys
from datetime import timedelta
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from django_q.models import OrmQ
from PIL import Image

from extraction import pipeline
from extraction.reading import limits, read
from review import actions, intake, leases, storage, tasks
from review.content import words_of
from review.errors import StorageError, TooLargeError
from review.models import Document, Reading
from tests.extraction.reading.files import draw_picture, draw_small_print, drawing, invoice_picture
from tests.review.seed import fresh, invoice_pdf
from tests.support.server import wait_for


def upload(content, name="invoice.pdf"):
    (document,) = intake.upload(ContentFile(content, name), user=None)
    return document


def blank_scan(format):
    buffer = BytesIO()
    Image.new("RGB", (200, 300), "white").save(buffer, format)
    return buffer.getvalue()


def stored_files(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def lapse():
    Document.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_an_upload_is_read_and_its_words_are_kept(run_tasks, tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(invoice_pdf())
    document = upload(path.read_bytes())
    assert document.status == "queued"
    run_tasks()

    assert fresh(document).status == "review"
    kept, original = words_of(fresh(document)).pages[0], read(path).pages[0]
    assert [len(line) for line in kept.lines] == [len(line) for line in original.lines]
    for word, was in zip(kept.words, original.words, strict=True):
        assert (word.text, word.bold) == (was.text, was.bold)
        assert word.box == pytest.approx(was.box, abs=1e-4)
        assert word[1:5] == pytest.approx(was[1:5], abs=0.01)


@pytest.mark.parametrize(
    ("content", "code"),
    [(b"", "empty"), (b"<html>Sign in", "unsupported"), (b"%PDF-1.4 cut", "damaged")],
)
def test_an_unreadable_file_fails_alone_and_says_why(run_tasks, content, code):
    bad, good = upload(content), upload(invoice_pdf())
    run_tasks()
    assert (fresh(bad).status, fresh(bad).error_code) == ("failed", code)
    assert fresh(bad).error_message
    assert fresh(good).status == "review"


@pytest.mark.parametrize("format", ["PNG", "PDF"])
def test_scans_wait_on_a_queue_of_their_own(run_tasks, format):
    scan, text = upload(blank_scan(format)), upload(invoice_pdf())
    run_tasks("default")
    assert fresh(text).status == "review"
    assert (fresh(scan).status, fresh(scan).attempts) == ("queued", 0)
    assert list(OrmQ.objects.values_list("key", flat=True)) == ["ocr"]


def test_a_file_is_stored_under_its_hash_whatever_its_name(db, settings):
    content = invoice_pdf()
    first, second = upload(content, "..\\..\\a\x00\nb.pdf"), upload(content, "../" + "é" * 300)
    assert (first.name, len(second.name)) == ("a b.pdf", 255)
    (path,) = stored_files(settings)
    assert (path.name, path.read_bytes()) == (first.sha256, content)


def test_a_shared_file_goes_with_its_last_document(
    admin, settings, django_capture_on_commit_callbacks
):
    content = invoice_pdf()
    for document, files_left in [(upload(content), 1), (upload(content), 0)]:
        with django_capture_on_commit_callbacks(execute=True):
            actions.delete(document, user=admin)
        assert len(stored_files(settings)) == files_left


def test_a_full_disk_is_named_and_leaves_nothing(db, settings, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        upload(invoice_pdf())
    assert not stored_files(settings)
    assert not Document.objects.exists()


def test_a_file_past_the_limit_is_not_stored(db, settings, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    with pytest.raises(TooLargeError):
        upload(invoice_pdf())
    assert not stored_files(settings)


def test_the_sweep_replaces_lost_tasks_and_no_others(run_tasks):
    documents = [upload(invoice_pdf()) for _ in range(3)]
    OrmQ.objects.first().delete()
    tasks.sweep()
    tasks.sweep()
    assert OrmQ.objects.count() == 3
    run_tasks()
    assert [fresh(each).status for each in documents] == ["review"] * 3


def test_a_file_that_kills_its_workers_fails_after_three_and_can_be_retried(
    run_tasks, monkeypatch, clerk
):
    document, deaths = upload(invoice_pdf()), 0
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "extract", lambda *_, **__: sys.exit())
        while fresh(document).status != "failed":
            try:
                run_tasks()
            except SystemExit:
                deaths += 1
                tasks.sweep()
                assert not OrmQ.objects.exists(), "The lease still holds"
            lapse()
            tasks.sweep()
    assert (deaths, fresh(document).error_code) == (3, "crashed")

    actions.retry(document, user=clerk)
    run_tasks()
    assert fresh(document).status == "review"


def test_an_unexpected_error_is_tried_a_bounded_number_of_times(run_tasks, monkeypatch):
    monkeypatch.setattr(pipeline, "extract", lambda *_, **__: 1 / 0)
    document = upload(invoice_pdf())
    run_tasks()
    assert (fresh(document).status, fresh(document).error_code) == ("failed", "crashed")


def test_a_worker_that_lost_its_lease_writes_nothing(run_tasks, monkeypatch):
    document, extract = upload(invoice_pdf()), pipeline.extract

    def overtaken(path, **options):
        monkeypatch.undo()
        lapse()
        tasks.read_next(False)
        return extract(path, **options)

    monkeypatch.setattr(pipeline, "extract", overtaken)
    run_tasks()
    assert fresh(document).status == "review"
    assert Reading.objects.count() == document.events.filter(action="read").count() == 1


def test_a_web_process_does_without_torch():
    code = (
        "import sys, django; django.setup(); from django.urls import reverse; reverse('inbox');"
        "sys.exit('torch' in sys.modules)"
    )
    environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "cloudscan_web.settings"}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0


def test_a_second_reading_that_needs_ocr_moves_to_the_ocr_queue(run_tasks, tmp_path):
    with drawing(path := tmp_path / "a.pdf") as canvas:
        draw_small_print(canvas)
        draw_picture(canvas, invoice_picture(), (30, 120, 130, 90))
    assert read(path).pages[0].source == "text"
    document = upload(path.read_bytes())

    run_tasks("default")

    assert (fresh(document).status, fresh(document).needs_ocr) == ("queued", True)


def test_a_slow_page_keeps_its_lease(transactional_db, monkeypatch):
    monkeypatch.setattr(leases, "RENEW_EVERY", timedelta(seconds=0.01))
    upload(invoice_pdf())
    document = leases.take_next(False)
    lapse()

    with leases.renewing(document) as lost:
        wait_for(lambda: not leases.unread(False).exists())
        Document.objects.update(lease=None)
        wait_for(lost.is_set)


def test_an_outage_of_the_storage_costs_no_attempt(run_tasks, monkeypatch):
    def down(document):
        raise OSError(errno.EIO, "The bucket failed")

    document = upload(invoice_pdf())
    with monkeypatch.context() as patch:
        patch.setattr(storage, "local_path", down)
        for _ in range(tasks.MAX_ATTEMPTS + 1):
            run_tasks()
            lapse()
            tasks.sweep()
    run_tasks()
    assert fresh(document).status == "review"


def test_a_missing_original_is_named(run_tasks, settings):
    document = upload(invoice_pdf())
    stored_files(settings)[0].unlink()
    run_tasks()
    assert (fresh(document).status, fresh(document).error_code) == ("failed", "missing")
