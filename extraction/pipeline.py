"""The engine's steps, in order."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from extraction.classifiers import Classifier, shipped_classifier
from extraction.document import Document
from extraction.features import describe
from extraction.invoice import Invoice
from extraction.postprocess import postprocess
from extraction.reading import attachments, read, read_again
from extraction.second_reading import better_of, is_worth_reading_again
from extraction.ubl import from_xml, merge


@dataclass(frozen=True)
class Extraction:
    invoice: Invoice
    document: Document


def warm_up() -> None:
    """Load the model, so that the first document does not wait for it."""
    shipped_classifier()


def extract(
    path: Path,
    *,
    password: str | None = None,
    embedded_xml: bool = True,
    on_page: Callable[[int], None] | None = None,
    classifier: Classifier | None = None,
) -> Extraction:
    """Read a file. `on_page` hears each page's number. Raises `UnreadableError`."""
    document = read(path, password=password, on_page=on_page)
    classifier = classifier or shipped_classifier()
    invoice = interpret(document, classifier)

    files = attachments(path, password) if embedded_xml else []
    if embedded := next(filter(None, map(from_xml, files)), None):
        return Extraction(merge(embedded, invoice), document)

    if is_worth_reading_again(invoice) and (
        closer := read_again(path, document, password=password, on_page=on_page)
    ):
        return Extraction(better_of(invoice, interpret(closer, classifier)), closer)
    return Extraction(invoice, document)


def interpret(document: Document, classifier: Classifier) -> Invoice:
    """From words to an invoice: N-grams and features, the classifier, the post-processor."""
    features = describe(document)
    return postprocess(features, classifier.classify(features))
