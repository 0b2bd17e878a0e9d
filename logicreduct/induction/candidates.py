"""Every single condition that a rule could gain, and how many objects each admits."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from logicreduct.induction.drafts import Span
from logicreduct.roughsets.partition import MISSING_KINDS
from logicreduct.roughsets.separation import Indices
from logicreduct.table import DONT_CARE, LOST, Table

_CELLS_AT_ONCE = 1 << 20


class Candidates:
    """`a <= v` and `a > v` where codes are ordered, and `a = v` and `a != v` where they are not.

    Each code of each attribute, the missing ones too, has a *slot*. One histogram of the slots
    of some objects gives their number under all conditions at once.
    """

    def __init__(self, table: Table, ordered: Sequence[int]) -> None:
        sizes = table.cardinalities.astype(np.int64)
        ends = np.cumsum(sizes + MISSING_KINDS)
        self._zeros = ends - sizes
        self._size = int(ends.max(initial=0))
        self._slots = np.empty(table.codes.T.shape, np.min_scalar_type(self._size))
        np.add(table.codes.T, self._zeros, out=self._slots, casting="unsafe")

        slots = np.flatnonzero(self.histogram(np.arange(table.objects)))
        owners = np.searchsorted(ends, slots, "right")
        codes = slots - self._zeros[owners]
        owners, codes = owners[codes >= 0], codes[codes >= 0]
        top = np.asarray(ordered, np.int64)[owners] - 1
        ranked = codes <= top
        first = np.diff(owners, prepend=-1) != 0
        several = np.bincount(owners)[owners] > 2
        nothing, zero = np.full_like(codes, LOST), np.zeros_like(codes)
        families = [
            (ranked, zero, codes, nothing),
            (ranked & ~first, codes, top, nothing),
            (~ranked, codes, codes, nothing),
            (several & (top < 0), zero, sizes[owners] - 1, codes),
        ]
        self._spans = np.hstack([np.array([owners, *ends])[:, kept] for kept, *ends in families])
        zeros = self._zeros[self._spans[0]]
        self._lows, self._highs, self._holes = self._spans[1:] + zeros
        self._stars = zeros + DONT_CARE
        self._lost = self._zeros + LOST

    def __len__(self) -> int:
        return self._spans.shape[1]

    def __getitem__(self, index: int) -> Span:
        attribute, low, high, hole = self._spans[:, index].tolist()
        return Span(attribute, low, high, frozenset({hole} - {LOST}))

    def histogram(self, objects: Indices) -> NDArray[np.int64]:
        total = np.zeros(self._size, np.int64)
        step = max(1, _CELLS_AT_ONCE // max(1, self._slots.shape[1]))
        for start in range(0, len(objects), step):
            slots = self._slots.take(objects[start : start + step], axis=0)
            total += np.bincount(slots.ravel(), minlength=self._size)
        return total

    def admitted(self, histogram: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each condition, how many of the histogram's objects meet it."""
        counts = histogram.copy()
        counts[self._lost] = 0  # so that this slot can stand for "no hole"
        running = np.cumsum(counts)
        inside = running[self._highs] - running[self._lows - 1]
        return np.asarray(inside - counts[self._holes] + self.indifferent(histogram))

    def indifferent(self, histogram: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each condition, how many of the histogram's objects meet it by not caring."""
        return histogram[self._stars]
