"""Made-up invoices with which to try the product. `scripts/make_samples.py` draws them."""

from functools import cache
from hashlib import sha256
from pathlib import Path

PATHS = sorted(Path(__file__).parent.glob("*.pdf"))


@cache
def hashes() -> frozenset[str]:
    return frozenset(sha256(path.read_bytes()).hexdigest() for path in PATHS)
