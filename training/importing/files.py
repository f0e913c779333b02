"""The documents to import, each with the XML that lies in it or beside it."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import extraction.document
from extraction import watchdog
from extraction.errors import UnreadableError
from extraction.fields import CLOUDSCAN_FIELDS
from extraction.invoice import Invoice
from extraction.pipeline import extract
from extraction.reading import attachments, read, sniff
from extraction.reading.formats import XML
from extraction.ubl import from_xml, read_e_invoice
from review.models import Document, Status

# XML may leave out anything else that the page has, such as an order number or an account.
_ALWAYS_IN_XML = tuple(name for name in CLOUDSCAN_FIELDS if name not in ("order_id", "tax_percent"))

logger = logging.getLogger(__name__)


class SkipError(Exception):
    """The message says why a document is not imported."""


class Pair(NamedTuple):
    path: Path
    xml: Path | None


@dataclass(frozen=True)
class Booked:
    invoice: Invoice
    # The fields that would have a value if the invoice had one.
    covered: Sequence[str]
    source: str
    codes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Read:
    media_type: str
    words: extraction.document.Document
    stated: Booked | None


def pair_up(files: Sequence[Path]) -> list[Pair]:
    """`4711.xml` holds the values of `4711.pdf`. XML with no such partner is a document itself."""

    def stem(path: Path) -> tuple[Path, str]:
        return path.parent, path.stem.casefold()

    xmls = {stem(path): path for path in files if path.suffix.lower() == ".xml"}
    pairs = [Pair(path, xmls.get(stem(path))) for path in files if path.suffix.lower() != ".xml"]
    partnered = {pair.xml for pair in pairs}
    return pairs + [Pair(path, None) for path in xmls.values() if path not in partnered]


def already_here(pairs: Sequence[Pair]) -> dict[Pair, str]:
    """Those whose content is in the install already, each with its invoice number there."""
    known = {}
    for pair in pairs:
        with suppress(OSError), pair.path.open("rb") as file:
            if twin := twin_of(hashlib.file_digest(file, "sha256").hexdigest()):
                known[pair] = twin.number
    return known


def twin_of(sha256: str) -> Document | None:
    given_up = (Status.FAILED, Status.REJECTED)
    return Document.objects.filter(sha256=sha256).exclude(status__in=given_up).first()


def read_pair(pair: Pair) -> Read | SkipError:
    """Runs in a process of its own, away from the database."""
    path, xml = pair
    try:
        with watchdog.watching() as on_page:
            if (media_type := sniff(path)) == XML:
                xml, words = path, extract(path, on_page=on_page).document
            else:
                words = read(path, on_page=on_page)
        if xml:
            invoice: Invoice | None = read_e_invoice(xml.read_bytes())
        else:
            invoice = next(filter(None, map(from_xml, attachments(path, None))), None)
    except UnreadableError as error:
        return SkipError(error.message)
    except OSError as error:
        return SkipError(f"It cannot be opened: {error.strerror}.")
    except Exception as error:
        logger.exception("Reading %r failed", path)
        return SkipError(f"Reading it failed: {error!r}")
    source = f"values from {xml.name if xml else 'its embedded XML'}"
    return Read(media_type, words, Booked(invoice, _ALWAYS_IN_XML, source) if invoice else None)
