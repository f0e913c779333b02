"""The engine's steps, in order."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from extraction.classifiers import Classifier, shipped_classifier
from extraction.document import Document
from extraction.errors import UnreadableError
from extraction.features import describe
from extraction.invoice import Invoice
from extraction.postprocess import postprocess
from extraction.postprocess.flags import NOT_AN_INVOICE
from extraction.reading import attachments, read, read_again
from extraction.reading.formats import XML, sniff
from extraction.second_reading import better_of, is_worth_reading_again
from extraction.ubl import attached_pdf, from_xml, merge, read_e_invoice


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
    if sniff(path) == XML:
        return _extract_xml(path.read_bytes(), on_page, classifier)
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


def _extract_xml(
    data: bytes, on_page: Callable[[int], None] | None, classifier: Classifier | None
) -> Extraction:
    """An e-invoice has pages only if it carries a PDF that reads as an invoice."""
    stated = read_e_invoice(data)
    if pdf := attached_pdf(data):
        with NamedTemporaryFile() as file, suppress(UnreadableError):
            file.write(pdf)
            file.flush()
            document = read(Path(file.name), on_page=on_page)
            printed = interpret(document, classifier or shipped_classifier())
            if NOT_AN_INVOICE not in printed.flags:
                return Extraction(merge(stated, printed), document)
    return Extraction(stated, Document(()))


def interpret(document: Document, classifier: Classifier) -> Invoice:
    """From words to an invoice: N-grams and features, the classifier, the post-processor."""
    features = describe(document)
    return postprocess(features, classifier.classify(features))
