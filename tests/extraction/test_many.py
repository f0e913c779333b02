import os
import time
from functools import partial

import pytest

from extraction import many, watchdog
from extraction.invoice import Invoice
from extraction.pipeline import Extraction


def crash():
    os._exit(1)


def hang():
    time.sleep(30)


def swell():
    # Well past whatever peak and spare memory the process inherits from other tests.
    ballast = []
    for _ in range(100):
        ballast.append(b"x" * 20_000_000)
        time.sleep(0.02)
    hang()


@pytest.mark.parametrize(("mishap", "page_seconds"), [(crash, 600), (hang, 1), (swell, 600)])
def test_a_file_that_takes_down_its_process_fails_alone(monkeypatch, mishap, page_seconds):
    def extract(path, **_):
        if path.name == "bad":
            mishap()
        return Extraction(Invoice(), None)

    monkeypatch.setattr(many, "extract", extract)
    monkeypatch.setattr(watchdog, "watching", partial(watchdog.watching, page_seconds))
    monkeypatch.setattr(watchdog, "MAX_MEMORY", 0)
    monkeypatch.setattr(watchdog, "_LEAST_ROOM", 50_000_000)

    results = list(many.extract_many(["a", "bad", "b", "c"], jobs=2, embedded_xml=True))

    assert [(each["file"], each.get("error", {}).get("code")) for each in results] == [
        ("a", None), ("bad", "crashed"), ("b", None), ("c", None),
    ]  # fmt: skip
