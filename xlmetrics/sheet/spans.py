"""Many cells' texts at once, as arrays of bytes, so that no string is made for a row."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.hashing import first_equal_rows
from xlmetrics.core.keys import Grouping, numbered, take
from xlmetrics.core.precise import Indexes

Bytes: TypeAlias = NDArray[np.uint8]
Offsets: TypeAlias = NDArray[np.int32]

#: How many fields are worked on together, so that they stay in the cache.
_BATCH = 1 << 15
#: What keeps the first 0 to 8 bytes of a word.
_MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], "<u8")


@dataclass(frozen=True, eq=False)
class Spans:
    """Pieces of UTF-8 text that has no NUL."""

    content: bytes
    starts: Offsets
    lengths: Offsets

    def __getitem__(self, which: Indexes | slice) -> "Spans":
        return Spans(self.content, take(self.starts, which), take(self.lengths, which))

    def __len__(self) -> int:
        return len(self.starts)

    def texts(self) -> list[str]:
        """Each piece as a string."""
        texts = np.full(len(self), "", object)
        for which, rows in self.batches():
            texts[which] = decoded(rows)
        found: list[str] = texts.tolist()
        return found

    def grouping(self) -> Grouping:
        """The groups of equal pieces."""
        firsts = np.full(len(self), (self.lengths == 0).argmax() if len(self) else 0)
        for which, rows in self._by_width():
            firsts[which] = which.take(first_equal_rows(rows.view(np.uint64)))
        return numbered(firsts)

    def distinct(self) -> tuple[Indexes, list[str]]:
        """Each piece's index among the distinct texts, and those texts."""
        codes, firsts = self.grouping()
        return codes, self[firsts].texts()

    def batches(self) -> Iterator[tuple[Indexes, Bytes]]:
        """The pieces that are not empty, some at a time: their indexes, and a row of bytes each.

        The rows are padded with zeros to whole words of eight bytes.
        """
        for first in range(0, len(self), _BATCH):
            for which, rows in self[first : first + _BATCH]._by_width():
                yield which + first, rows

    def _by_width(self) -> Iterator[tuple[Indexes, Bytes]]:
        sizes = (self.lengths + 7) >> 3
        for size in (np.flatnonzero(np.bincount(sizes)[1:]) + 1).tolist():
            which = np.flatnonzero(sizes == size)
            parts = (which[first : first + _BATCH] for first in range(0, len(which), _BATCH))
            yield which, np.concatenate([self[part]._padded(size) for part in parts])

    def _padded(self, words: int) -> Bytes:
        width, starts = 8 * words, self.starts.astype(np.intp)
        # A piece at the very end has no bytes after it to be read and masked.
        last = np.flatnonzero(starts > len(self.content) - width)
        starts[last] = 0
        content = self.content.ljust(width, b"\0")
        everywhere: NDArray[np.void] = np.ndarray(
            len(content) - width + 1, f"V{width}", content, 0, 1
        )
        rows = everywhere[starts]
        for index in last.tolist():
            rows[index] = content[self.starts[index] :].ljust(width, b"\0")[:width]
        padded = rows.view("<u8").reshape(-1, words)
        padded[:, -1] &= _MASKS.take(self.lengths - (width - 8))
        return padded.view(np.uint8)


def decoded(rows: Bytes) -> list[str]:
    """The text of each padded row. A cell in Excel may hold half of a surrogate pair."""
    pieces = rows.view(f"S{rows.shape[1]}").ravel().tolist()
    return b"\0".join(pieces).decode(errors="surrogatepass").split("\0")
