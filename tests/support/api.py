"""A program that uses a real server's API."""

import requests
from rest_framework.authtoken.models import Token

from review.models import Document, Status
from tests.support.server import PATIENCE_SECONDS, wait_for


class Api:
    def __init__(self, server, user):
        self.url = server.url
        self.headers = {"Authorization": f"Token {Token.objects.get_or_create(user=user)[0].key}"}

    def request(self, method, path, **options):
        with requests.Session() as session:
            # No proxy is to stand between us and loopback.
            session.trust_env = False
            url = f"{self.url}/api/{path}"
            return session.request(
                method, url, headers=self.headers, timeout=PATIENCE_SECONDS, **options
            )

    def send(self, content):
        return self.request("POST", "documents/", files={"file": ("invoice.pdf", content)})

    def upload(self, content):
        """The id of the document, once the server has acknowledged it."""
        response = self.send(content)
        assert response.status_code == 202, response.text
        return response.json()[0]["id"]

    def accept(self, pk, **fields):
        return self.request("POST", f"documents/{pk}/accept/", json={"fields": fields})


def wait_until_read():
    unread = Document.objects.filter(status__in=[Status.QUEUED, Status.READING])
    wait_for(lambda: not unread.exists(), "every document to be read")


def assert_read_once(ids):
    for pk in ids:
        document = Document.objects.get(pk=pk)
        assert (document.status, document.error_message) == (Status.REVIEW, "")
        assert document.events.filter(action="read").count() == 1
