"""Documents with their right answers, for experiments: a folder of them, or generated ones."""

import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from extraction.document import Document
from extraction.errors import UnreadableError
from extraction.features import Features, describe
from extraction.fields import FIELDS, LISTS, Field
from extraction.reading import read
from training.answers import AnswerKey, Row
from training.evaluation import HEADER_FIELDS, LINE_COLUMNS
from training.generator import generate

LABELS, FILES = "labels.jsonl", "files"
_NOT_SCORED = "?"
_IS_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?").fullmatch

logger = logging.getLogger(__name__)


class CorpusError(Exception):
    """The message names the file and what is wrong with it."""


class Case(NamedTuple):
    features: Features
    key: AnswerKey
    sender: str


class Listed(NamedTuple):
    """A file of a corpus that has not been read yet."""

    path: Path
    key: AnswerKey
    sender: str


def generated_cases(count: int, senders: int, seed: int = 0) -> Iterator[Case]:
    for index in range(count):
        sender = seed * senders + index % senders
        generated = generate(seed * count + index, sender=sender)
        yield Case(describe(generated.document), AnswerKey.of(generated.invoice), str(sender))


def list_corpus(folder: Path, *, part: str | None = None, text_only: bool = False) -> list[Listed]:
    """All of a folder's labels are checked here, before the slow reading of its files."""
    path = folder / LABELS
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise CorpusError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise CorpusError(f"{path} is not UTF-8 text.") from error
    listed = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            if part in (None, entry.get("part")) and not (text_only and entry.get("scanned")):
                listed.append(_listed(folder, entry))
        except KeyError as error:
            raise CorpusError(f"Line {number} of {path} has no {error}.") from error
        except (ValueError, TypeError, AttributeError) as error:
            raise CorpusError(f"Line {number} of {path} is not valid: {error}") from error
    return listed


def read_corpus(listed: Sequence[Listed], jobs: int) -> Iterator[Case]:
    with ProcessPoolExecutor(jobs) as pool:
        documents = pool.map(_read_or_empty, [each.path for each in listed])
        for each, document in zip(listed, documents, strict=True):
            yield Case(describe(document), each.key, each.sender)


def key_of(labels: Mapping[str, Any]) -> AnswerKey:
    fields = _row({name: labels.get(name) for name in (*HEADER_FIELDS, "document_type")}, FIELDS)
    if (lines := labels.get("lines", _NOT_SCORED)) == _NOT_SCORED:
        return AnswerKey(fields)
    rows = (_row(dict(zip(LINE_COLUMNS, each, strict=True)), LISTS["lines"]) for each in lines)
    return AnswerKey(fields, {"lines": tuple(rows)})


def _listed(folder: Path, entry: Mapping[str, Any]) -> Listed:
    path = folder / FILES / entry["file"]
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    return Listed(path, key_of(entry["labels"]), str(entry.get("issuer") or entry["file"]))


def _row(labels: Mapping[str, Any], fields: Mapping[str, Field]) -> Row:
    row = {
        name: tuple(label) if isinstance(label, list) else (label,)
        for name, label in labels.items()
        if label != _NOT_SCORED
    }
    for name, answers in row.items():
        if not answers or not all(each is None or _fits(fields[name], each) for each in answers):
            raise ValueError(f"{json.dumps(labels[name])} is no label for {name}")
    return row


def _fits(field: Field, label: object) -> bool:
    if isinstance(label, str) and field.kind in ("amount", "quantity", "percent"):
        return bool(_IS_DECIMAL(label))
    return isinstance(label, str)


def _read_or_empty(path: Path) -> Document:
    """The measure is end to end, so a file that cannot be read counts as all missed."""
    try:
        return read(path)
    except UnreadableError as error:
        logger.warning("%s counts as all missed: %s", path.name, error)
        return Document(())
