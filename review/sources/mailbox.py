"""An IMAP mailbox. Each mail in its folder is taken once, whether or not someone has read it."""

import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from imapclient import SEEN, IMAPClient

from review import intake
from review.errors import TooLargeError

TIMEOUT_SECONDS = 60


@dataclass
class Mailbox:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    folder: str = "INBOX"
    # Else the connection is upgraded by STARTTLS.
    implicit_tls: bool = True

    @classmethod
    def at(cls, url: str, password: str) -> Self:
        with suppress(ValueError):
            parts = urlsplit(url)
            if parts.scheme in ("imap", "imaps") and parts.hostname and parts.username:
                is_tls = parts.scheme == "imaps"
                return cls(
                    parts.hostname,
                    parts.port or (993 if is_tls else 143),
                    unquote(parts.username),
                    password or unquote(parts.password or ""),
                    unquote(parts.path.strip("/")) or "INBOX",
                    is_tls,
                )
        raise ImproperlyConfigured(
            "CLOUDSCAN_IMAP_URL must look like imaps://user@mail.example.com/INBOX."
        )

    def collect(self) -> None:
        """One round. A mail is marked as read only once its documents are durable."""
        context = ssl.create_default_context()
        with IMAPClient(
            self.host,
            self.port,
            ssl=self.implicit_tls,
            ssl_context=context,
            timeout=TIMEOUT_SECONDS,
        ) as client:
            if not self.implicit_tls and not self._is_local():
                client.starttls(context)
            client.login(self.user, self.password)
            validity = client.select_folder(self.folder)[b"UIDVALIDITY"]
            place = f"{self.user}@{self.host}/{self.folder}/{validity}".lower()
            receipts = {f"{place}/{uid}": uid for uid in sorted(client.search("UNDELETED"))}
            too_large = [
                receipt
                for receipt in intake.not_taken(receipts)
                if not _take(client, receipts[receipt], receipt)
            ]
        if too_large:
            raise TooLargeError("A mail is past the size limit. Move it out of the folder.")

    def _is_local(self) -> bool:
        with suppress(ValueError):
            return ip_address(self.host).is_loopback
        return self.host == "localhost"


def _take(client: Any, uid: int, receipt: str) -> bool:
    """False for a mail that is too large. One that was deleted meanwhile gives no answer."""
    try:
        intake.check_size(client.fetch(uid, "RFC822.SIZE").get(uid, {}).get(b"RFC822.SIZE", 0))
        if content := client.fetch(uid, "BODY.PEEK[]").get(uid, {}).get(b"BODY[]"):
            intake.upload(ContentFile(content, f"mail-{uid}.eml"), user=None, receipt=receipt)
            client.add_flags(uid, SEEN)
    except TooLargeError:
        return False
    return True
