"""Hosts with data folders of their own, which share a PostgreSQL database and an S3 bucket."""

import re
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
import requests
from django.db import connection

from review.models import Document, Reading
from tests.review.seed import invoice_pdf
from tests.support.api import Api, assert_read_once, wait_until_read
from tests.support.server import Server, new_database, run_cloudscan, wait_for
from tests.support.users import create_user

pytestmark = [
    pytest.mark.database,
    pytest.mark.skipif(connection.vendor != "postgresql", reason="scripts/test-postgres runs it"),
]

ACTIVATE_A_VERSION = """
from extraction import classifiers, serving

version = serving.store("transformer", classifiers.SHIPPED_WEIGHTS.read_bytes())
version.is_active = True
version.save()
"""
ACCEPT_AN_INVOICE = """
from review import actions
from tests.review.seed import seed
from tests.support.users import create_user

actions.accept(seed(number="Ærø-17"), user=create_user("Ærø"), confirm=["duplicate"])
"""


class S3Server:
    def __init__(self, log):
        self._log = log
        with log.open("w") as output:
            command = [sys.executable, "-m", "moto.server", "--host=127.0.0.1", "--port=0"]
            self.process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT)

    def new_bucket(self, name):
        """The settings that put an install's files into it."""
        url = wait_for(lambda: re.search(r"http://127\.0\.0\.1:\d+", self._log.read_text()))[0]
        with requests.Session() as session:
            session.trust_env = False
            session.put(f"{url}/{name}").raise_for_status()
        return {
            "CLOUDSCAN_S3_BUCKET": name,
            "AWS_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": "tests",
            "AWS_SECRET_ACCESS_KEY": "tests",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }


@pytest.fixture
def s3(tmp_path):
    server = S3Server(tmp_path / "s3.log")
    yield server
    server.process.kill()
    server.process.wait()


def test_one_of_two_clusters_is_killed_and_nothing_is_lost(s3, tmp_path, django_db_blocker):
    shared = {"DATABASE_URL": new_database(), **s3.new_bucket("invoices")}
    files = [invoice_pdf() for _ in range(10)]
    with ExitStack() as stack:

        def host(name, part):
            return stack.enter_context(Server(tmp_path / name, "--only", part, **shared))

        web = host("web", "web")
        assert web.url
        stack.enter_context(django_db_blocker.unblock())
        stack.enter_context(web.attached())
        api = Api(web, create_user("clerk"))
        activated = web.run("shell", "--command", ACTIVATE_A_VERSION)
        assert activated.returncode == 0, activated.stderr
        ids = [api.upload(file) for file in files]

        # With the bucket paused, each cluster takes a document and stays on it.
        s3.process.suspend()
        doomed, _ = host("one", "default"), host("other", "default")
        wait_for(lambda: Document.objects.filter(status="reading").count() == 2, "both to read")
        doomed.kill()
        s3.process.resume()
        wait_until_read()

        assert_read_once(ids)
        assert Reading.objects.filter(model_version__is_active=True).count() == len(ids)
        assert [api.request("GET", f"documents/{pk}/file/").content for pk in ids] == files
        assert not list(tmp_path.glob("*/data/files/*"))
        assert "11 stored files" in web.run("backup", tmp_path / "backup.zip").stdout

    new = {"DATABASE_URL": new_database(), **s3.new_bucket("restored")}
    for command in (["restore", tmp_path / "backup.zip"], ["check_files"]):
        done = run_cloudscan(*command, CLOUDSCAN_DATA_DIR=tmp_path / "new", **new)
        assert done.returncode == 0, done.stderr
    assert "All 11 files match" in done.stdout


def test_a_bucket_that_is_not_there_is_named_at_the_start(s3, tmp_path):
    settings = s3.new_bucket("invoices") | {"CLOUDSCAN_S3_BUCKET": "misspelt"}

    done = run_cloudscan("serve", "--port=0", CLOUDSCAN_DATA_DIR=tmp_path, **settings)

    (line,) = done.stderr.splitlines()
    assert "The file storage cannot be used" in line
    assert "NoSuchBucket" in line


def test_an_install_moves_from_sqlite_as_the_manual_says(tmp_path):
    old = {"CLOUDSCAN_DATA_DIR": tmp_path, "DATABASE_URL": ""}
    new = {**old, "DATABASE_URL": new_database()}
    rows = tmp_path / "rows.jsonl"
    left_out = ["-e", "contenttypes", "-e", "auth.permission", "-e", "django_q.ormq"]
    steps = [
        (old, ["migrate"]),
        (old, ["shell", "--command", ACCEPT_AN_INVOICE]),
        (old, ["dumpdata", "--format=jsonl", "--natural-foreign", *left_out, "-o", rows]),
        (new, ["migrate"]),
        (new, ["loaddata", rows]),
        (new, ["shell", "--command", ACCEPT_AN_INVOICE.replace("Ærø", "Fanø")]),
        (new, ["export", "--new"]),
    ]
    for settings, command in steps:
        done = run_cloudscan(*command, **settings)
        assert done.returncode == 0, done.stderr

    assert '"Ærø-17"' in done.stdout
    assert '"Fanø-17"' in done.stdout
