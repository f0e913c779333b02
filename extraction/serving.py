"""The model that reads now. Workers ask before each document, so a switch needs no restart."""

import hashlib
import logging
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from extraction.classifiers import Classifier, shipped_classifier
from extraction.classifiers.registry import Model, load
from extraction.fields import CLOUDSCAN_FIELDS
from extraction.invoice import Invoice
from extraction.models import ModelVersion

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Serving:
    classifier: Classifier
    # None for the shipped model.
    version: int | None = None
    least_sureness: float = 0

    def calibrated(self, invoice: Invoice) -> Invoice:
        """The invoice, `confident` only where this version has earned it."""
        if invoice.e_invoice or sureness(invoice) >= self.least_sureness:
            return invoice
        return replace(invoice, confident=False)


def sureness(invoice: Invoice) -> float:
    values = (invoice.fields.get(name) for name in ("document_type", *CLOUDSCAN_FIELDS))
    return min((each.confidence for each in values if each), default=0)


def serving() -> Serving:
    """The active version, or the shipped model in place of one that cannot be loaded."""
    version = ModelVersion.active()
    if version and not version.problem:
        try:
            model = _load(version.classifier, str(version.weights), version.sha256)
        except FileNotFoundError:
            _give_up(version, "Its file is missing.")
        except OSError as error:
            # The storage may answer for the next document.
            logger.error("%s cannot be fetched, so the shipped model reads: %s", version, error)
        except Exception as error:
            _give_up(version, str(error))
        else:
            return Serving(model, version.pk, version.least_sureness)
    return Serving(shipped_classifier())


def pack(model: Model) -> bytes:
    with NamedTemporaryFile() as file:
        model.save(Path(file.name))
        return Path(file.name).read_bytes()


def unpack(classifier: str, weights: bytes) -> Model:
    with NamedTemporaryFile() as file:
        Path(file.name).write_bytes(weights)
        return load(classifier, Path(file.name))


def store(classifier: str, weights: bytes) -> ModelVersion:
    """Keep weights in the file storage. Returns their version, which is yet to be saved."""
    sha256 = hashlib.sha256(weights).hexdigest()
    name = default_storage.save(f"models/{sha256}.safetensors", ContentFile(weights))
    return ModelVersion(classifier=classifier, weights=name, sha256=sha256)


@lru_cache(maxsize=1)
def _load(classifier: str, name: str, sha256: str) -> Model:
    with default_storage.open(name) as file:
        weights = file.read()
    if hashlib.sha256(weights).hexdigest() != sha256:
        raise ValueError("Its file is damaged.")
    return unpack(classifier, weights)


def _give_up(version: ModelVersion, problem: str) -> None:
    logger.error("%s cannot be loaded, so the shipped model reads. %s", version, problem)
    ModelVersion.objects.filter(pk=version.pk).update(problem=problem or "It does not load.")
