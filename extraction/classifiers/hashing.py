"""The hashing trick, with weights only for those buckets that training has met."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]

# The row of all the other buckets. Its weights stay zero.
UNSEEN = 0


def hash_texts(texts: Iterable[str]) -> Hashes:
    return np.array([crc32(each.encode(errors="replace")) for each in texts], np.uint32)


def combine(first: Hashes, second: Hashes) -> Hashes:
    """The hash of a pair, such as a feature's name and value, by MurmurHash3's finaliser."""
    mixed = first * np.uint32(0x9E3779B1) + second
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        mixed = (mixed ^ (mixed >> np.uint32(shift))) * np.uint32(factor)
    return mixed.astype(np.uint32, copy=False)


class Buckets:
    def __init__(self, count: int, seen: NDArray[np.integer]) -> None:
        self.count, self.seen = count, seen.astype(np.int32)
        self.row_count = len(seen) + 1
        self._rows = np.full(count, UNSEEN, np.int32)
        self._rows[seen] = np.arange(1, self.row_count)

    @classmethod
    def met_in(cls, count: int, hashes: Iterable[Hashes]) -> "Buckets":
        is_seen = np.zeros(count, bool)
        for each in hashes:
            is_seen[each % count] = True
        return cls(count, np.flatnonzero(is_seen))

    def rows(self, hashes: Hashes) -> NDArray[np.int32]:
        return self._rows[hashes % self.count]
