import os

from extraction import many
from extraction.invoice import Invoice
from extraction.pipeline import Extraction


def crash_on_bad(path, embedded_xml):
    if path.name == "bad":
        os._exit(1)
    return Extraction(Invoice(), None)


def test_a_file_that_kills_its_process_fails_alone(monkeypatch):
    monkeypatch.setattr(many, "extract", crash_on_bad)
    results = list(many.extract_many(["a", "bad", "b", "c"], jobs=2, embedded_xml=True))
    assert [(each["file"], each.get("error", {}).get("code")) for each in results] == [
        ("a", None), ("bad", "crashed"), ("b", None), ("c", None),
    ]  # fmt: skip
