"""A real server whose workers are killed, whose parser hangs, and whose disk is full."""

import os
import re
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.utils import timezone
from django_q.tasks import async_task, result

from review import intake, tasks
from review.models import Acceptance, Batch, Document
from tests.review.seed import fresh, invoice_pdf, seed
from tests.support.api import Api, assert_read_once, wait_until_read
from tests.support.scans import scanned
from tests.support.server import Server, wait_for


@pytest.fixture(scope="module")
def _running_server(tmp_path_factory):
    """In place of the server that other tests share."""
    folder = tmp_path_factory.mktemp("crashes")
    with Server(folder, "--only", "web", "default", CLOUDSCAN_PAGE_SECONDS="6") as server:
        assert server.url
        yield server


@pytest.fixture
def api(server, clerk):
    return Api(server, clerk)


def worker():
    task = async_task("os.getpid", cluster="default", save=True)
    return psutil.Process(wait_for(lambda: result(task), "a worker"))


@contextmanager
def stuck_document(attempts=0):
    """One that a worker is reading and cannot finish, as its original is a pipe with no writer."""
    content = invoice_pdf()
    with transaction.atomic():
        (document,) = intake.upload(ContentFile(content, "stuck.pdf"), user=None)
        Document.objects.filter(pk=document.pk).update(attempts=attempts)
        (path := Path(document.file.path)).unlink()
        os.mkfifo(path)
    wait_for(lambda: fresh(document).status == "reading", "reading to begin")
    yield document
    path.unlink()
    path.write_bytes(content)


def skip_the_lease(document):
    """Spares the test the wait for a dead worker's lease to lapse."""
    Document.objects.filter(pk=document.pk, status="reading").update(lease_until=timezone.now())


def test_a_worker_killed_while_it_reads_loses_nothing(api):
    victim = worker()
    with stuck_document() as document:
        behind = api.upload(invoice_pdf())
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    skip_the_lease(document)

    wait_until_read()
    assert_read_once([document.pk, behind])


def test_a_worker_killed_while_it_waits_is_replaced_by_one_that_reads(api):
    worker().kill()

    pk = api.upload(invoice_pdf())

    wait_until_read()
    assert_read_once([pk])


def test_a_file_that_hangs_the_parser_fails_alone(server, api):
    with stuck_document(attempts=tasks.MAX_ATTEMPTS - 1) as document:
        behind = api.upload(invoice_pdf())
        wait_for(lambda: "Timeout (0:00:06)" in server.output, "the watchdog")
        skip_the_lease(document)
        wait_until_read()

    assert fresh(document).error_code == "crashed"
    assert "6 seconds for a page" in fresh(document).error_message
    assert_read_once([behind])


def test_a_text_pdf_does_not_wait_behind_scans(api):
    """This server has no worker for scans, so they wait for as long as any pile could take."""
    scans = [api.upload(scanned(invoice_pdf())) for _ in range(2)]
    text = api.upload(invoice_pdf())

    wait_for(lambda: Document.objects.get(pk=text).status == "review", "the text PDF")

    handed_on = Document.objects.filter(pk__in=scans, status="queued", needs_ocr=True, attempts=0)
    assert handed_on.count() == 2


def test_a_server_killed_amid_uploads_reading_accepts_and_exports_loses_nothing(server, api, clerk):
    waiting = [seed().pk for _ in range(25)]
    files = [invoice_pdf() for _ in range(25)]
    uploaded, accepted, exported = [], [], {}

    def accept_and_export(pk):
        assert api.accept(pk, order_id=f"PO-{pk}").status_code == 200
        accepted.append(pk)
        batch = api.request("POST", "batches/", json={"format": "csv"}).json()["id"]
        exported[batch] = api.request("GET", f"batches/{batch}/file/").text

    def until_killed(action, items):
        with suppress(requests.RequestException):
            for item in items:
                action(item)

    with stuck_document() as document, half_an_upload(api), ThreadPoolExecutor() as threads:
        jobs = [
            threads.submit(until_killed, lambda file: uploaded.append(api.upload(file)), files),
            threads.submit(until_killed, accept_and_export, waiting),
        ]
        wait_for(lambda: min(len(uploaded), len(exported)) >= 3 or all(j.done() for j in jobs))
        server.kill()
    skip_the_lease(document)
    server.start()
    api = Api(server, clerk)
    wait_until_read()

    assert [job.exception() for job in jobs] == [None, None]
    assert_read_once([document.pk, *uploaded])
    assert not Document.objects.filter(name="half.pdf").exists()
    # One may have been accepted without the answer getting out, but none is half accepted.
    kept = {each.pk: each.invoice.text("order_id") for each in Acceptance.objects.all()}
    assert kept == {pk: f"PO-{pk}" for pk in {*accepted, *kept}}
    assert set(Document.objects.filter(status="accepted").values_list("pk", flat=True)) == {*kept}
    api.request("POST", "batches/", json={"format": "csv"})
    batches = {
        each.pk: api.request("GET", f"batches/{each.pk}/file/").text for each in Batch.objects.all()
    }
    assert exported.items() <= batches.items()
    assert sorted(re.findall(r"PO-\d+", "".join(batches.values()))) == sorted(kept.values())
    assert server.run("check_files").returncode == 0


@contextmanager
def half_an_upload(api):
    address = urlsplit(api.url)
    with socket.create_connection((address.hostname, address.port)) as client:
        client.sendall(
            f"POST /api/documents/ HTTP/1.1\r\nHost: {address.netloc}\r\n"
            f"Authorization: {api.headers['Authorization']}\r\nContent-Length: 100000\r\n"
            "Content-Type: multipart/form-data; boundary=part\r\n\r\n--part\r\n"
            'Content-Disposition: form-data; name="file"; filename="half.pdf"\r\n\r\n%PDF-'.encode()
        )
        yield


@contextmanager
def full_disk(server):
    """The server's own processes can write to no file. The real disk is left alone."""

    def limit(size):
        for process in server.processes():
            with suppress(psutil.NoSuchProcess):
                process.rlimit(resource.RLIMIT_FSIZE, (size, hard))

    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    limit(0)
    try:
        yield
    finally:
        limit(soft)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="Only Linux can set the limit")
def test_a_full_disk_is_named_and_work_goes_on_once_there_is_room(server, api):
    if connection.vendor != "sqlite":
        pytest.skip("The database is on another disk")
    before, waiting = seed(), seed()
    assert api.accept(before.pk, order_id="PO-1").status_code == 200

    with full_disk(server):
        refusals = [
            api.send(invoice_pdf()),
            # Too large for the web server to hold in memory.
            api.send(invoice_pdf() + bytes(4 * 2**20)),
            api.accept(waiting.pk),
        ]
        assert api.request("GET", f"documents/{before.pk}/").json()["status"] == "accepted"

    assert [(each.status_code, each.json()["error"]["code"]) for each in refusals] == [
        (507, "not_stored")
    ] * 3
    assert (Document.objects.count(), fresh(waiting).status) == (2, "review")
    assert api.accept(waiting.pk).status_code == 200
    pk = api.upload(invoice_pdf())
    wait_until_read()
    assert_read_once([pk])
    assert Acceptance.objects.get(pk=before.pk).invoice.text("order_id") == "PO-1"
