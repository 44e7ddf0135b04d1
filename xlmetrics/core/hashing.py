"""Finds equal rows with a hash table, several times as quickly as the sorting in `np.unique`."""

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.precise import Indexes

#: Odd, and with bits that look random, as a multiplying hash needs.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
#: The first table has room for the labels of most columns, however long they are.
_FIRST_BITS = 20


def first_equal_rows(words: NDArray[np.uint64], attempt: int = 0) -> Indexes:
    """For each row of a matrix, the index of the first row that equals it."""
    hashes = words[:, 0] + np.uint64(attempt)
    for column in words.T[1:]:
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(32)
        hashes ^= column
    hashes ^= hashes >> np.uint64(32)
    hashes *= _MIXER
    bits = min(len(words).bit_length() + 1, 62 if attempt else _FIRST_BITS)
    hashes >>= np.uint64(64 - bits)
    slots = hashes.view(np.int64)
    table = np.empty(1 << bits, np.intp)
    table[slots[::-1]] = np.arange(len(words) - 1, -1, -1)  # The first row is written last.
    firsts = table.take(slots)
    differs = np.zeros(len(words), np.bool_)
    for ours, theirs in zip(words.T, words.take(firsts, axis=0).T, strict=True):
        differs |= ours != theirs
    if (crowded := np.flatnonzero(differs)).size:
        firsts[crowded] = crowded.take(first_equal_rows(words.take(crowded, axis=0), attempt + 1))
    return firsts
