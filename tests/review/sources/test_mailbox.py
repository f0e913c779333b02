"""Against pymap, an IMAP server, on loopback."""

import errno
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock
from uuid import uuid4

import pytest
from django.core.exceptions import ImproperlyConfigured
from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError

from extraction.reading import limits
from review import storage
from review.errors import StorageError, TooLargeError
from review.models import Document
from review.sources.mailbox import Mailbox
from tests.review.seed import invoice_pdf
from tests.review.sources.parcels import mail
from tests.support.server import wait_for

USER, PASSWORD = "invoices@example.com", "open sesame"
MAIL = bytes(mail({"a.pdf": invoice_pdf()}))


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("pymap"), "--no-tls"]
    command += ["--no-service", "managesieve", "--host", "127.0.0.1", "--port", str(port)]
    command += ["dict", "--demo-user", USER, "--demo-password", PASSWORD]

    def is_listening():
        assert server.poll() is None
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen(command, cwd=tmp_path_factory.mktemp("imap")) as server:
        try:
            wait_for(is_listening, "the IMAP server")
            yield port
        finally:
            server.kill()


@pytest.fixture
def mailbox(db, port):
    url = f"imap://invoices%40example.com@127.0.0.1:{port}/Bel%C3%A6g {uuid4()}"
    return Mailbox.at(url, PASSWORD)


@pytest.fixture
def owner(mailbox):
    """Someone else with the mailbox open."""
    with IMAPClient(mailbox.host, mailbox.port, ssl=False) as client:
        client.login(USER, PASSWORD)
        client.create_folder(mailbox.folder)
        yield client


def seen(owner, mailbox):
    owner.select_folder(mailbox.folder, readonly=True)
    return [SEEN in flags for flags in owner.get_flags(owner.search()).values()]


def test_each_mail_is_taken_once_whoever_has_read_it(mailbox, owner):
    owner.append(mailbox.folder, MAIL, flags=[SEEN])
    mailbox.collect()
    mailbox.collect()
    assert Document.objects.count() == 1
    owner.append(mailbox.folder, MAIL)
    mailbox.collect()
    first, second = Document.objects.all()
    assert (first.name, first.sha256) == ("a.pdf", second.sha256)
    assert "billing@supplier.example" in second.events.first().note
    assert seen(owner, mailbox) == [True, True]


def test_a_mail_is_marked_only_once_its_copy_is_durable(mailbox, owner, monkeypatch):
    owner.append(mailbox.folder, MAIL)
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(storage, "store", Mock(side_effect=OSError(errno.ENOSPC, "Disk full")))
        mailbox.collect()
    assert (Document.objects.count(), seen(owner, mailbox)) == (0, [False])
    mailbox.collect()
    assert (Document.objects.count(), seen(owner, mailbox)) == (1, [True])


def test_a_mail_past_the_limit_holds_up_no_other(mailbox, owner, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2 * len(MAIL))
    owner.append(mailbox.folder, bytes(mail({"a.pdf": bytes(2 * len(MAIL))})))
    owner.append(mailbox.folder, MAIL)
    with pytest.raises(TooLargeError):
        mailbox.collect()
    assert seen(owner, mailbox) == [False, True]


def test_a_wrong_password_is_an_error(mailbox):
    with pytest.raises(LoginError):
        replace(mailbox, password="wrong").collect()


def test_the_password_goes_to_no_other_host_without_tls(mailbox, owner, monkeypatch):
    with pytest.raises(ssl.SSLError):
        replace(mailbox, implicit_tls=True).collect()
    monkeypatch.setattr(Mailbox, "_is_local", lambda _: False)
    with pytest.raises(IMAPClientError, match="STARTTLS"):
        mailbox.collect()


@pytest.mark.parametrize("url", ["mail.example.com", "imaps://mail.example.com", "imap://a@b:c"])
def test_a_malformed_address_is_refused(url):
    with pytest.raises(ImproperlyConfigured, match="CLOUDSCAN_IMAP_URL"):
        Mailbox.at(url, "")
