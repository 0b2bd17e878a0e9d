"""Cut lines at a delimiter, and number each column's distinct cells with one hash table."""

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from logicreduct.compiled import kernel, lowest_bit
from logicreduct.readers.sheet import Indices, index_type

_RAGGED, _CROWDED = -1, -2
_KEY, _OWNER, _START, _LENGTH = range(4)
_EACH_BYTE = np.uint64(0x0101010101010101)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_LINE_END = np.uint64(ord("\n"))

Words = NDArray[np.uint64]
u64 = np.uint64


class Splitter:
    def __init__(self, delimiter: str, width: int) -> None:
        self._delimiter, self._width = u64(ord(delimiter)), width
        self._slots = 1 << max(14, (8 * width).bit_length())

    def split(self, block: memoryview) -> list[tuple[pa.Array, Indices]] | None:
        """Each column's distinct strings and indices, or None if a line has another width."""
        text = b"".join((block, b"\n" * 8))
        if b"\r" in text:
            text = text.replace(b"\r", b"\n")
        octets = np.frombuffer(text, np.uint8)
        words = np.ndarray(len(text) - 7, np.uint64, text, strides=(1,))
        lines = int(np.count_nonzero(octets == ord("\n")))
        indices = np.empty((self._width, min(lines, len(text) // self._width + 1)), np.uint32)
        while True:
            table = np.zeros((self._slots, 4), np.uint64)
            rows = _number_cells(words, self._delimiter, table, indices)
            if rows != _CROWDED:
                break
            self._slots *= 8
        if rows == _RAGGED:
            return None
        entries = table[table[:, _KEY] != 0]
        entries = entries[entries[:, _OWNER].argsort()].view(np.int64)
        strings = _strings(octets, entries[:, _START], entries[:, _LENGTH])
        bounds = np.searchsorted(entries[:, _OWNER] >> 32, np.arange(self._width + 1)).tolist()
        return [
            (strings[first:last], column[:rows].astype(index_type(last - first)))
            for column, (first, last) in zip(indices, pairwise(bounds), strict=True)
        ]


def _strings(octets: NDArray[np.uint8], starts: NDArray[Any], lengths: NDArray[Any]) -> pa.Array:
    offsets = np.append(0, lengths.cumsum())
    text = octets[np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])]
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.large_string(), len(starts), buffers)


@kernel(inline="always")
def _bytes_equal_to(word: Any, byte: Any) -> Any:
    """A top bit in the first byte of `word` that equals `byte`, and perhaps in later ones."""
    difference = word ^ (byte * _EACH_BYTE)
    return (difference - _EACH_BYTE) & ~difference & (_EACH_BYTE << u64(7))


@kernel(inline="always")
def _same(words: Words, first: Any, second: Any, length: Any) -> bool:
    """Whether two cells of 8 bytes or more are equal."""
    difference = words[first + length - u64(8)] ^ words[second + length - u64(8)]
    for step in range(u64(0), length - u64(8), u64(8)):
        difference |= words[first + u64(step)] ^ words[second + u64(step)]
    return bool(difference == 0)


@kernel
def _number_cells(words: Words, delimiter: Any, table: Words, indices: NDArray[np.uint32]) -> int:
    """Fill `indices` (columns, at least the lines), and return the rows, _RAGGED or _CROWDED.

    `words[i]` holds bytes i to i + 7 of a text whose last 8 are line ends. Empty lines are skipped.
    `table` (a power of two, 4) starts as zeros, and stays at most half full. A slot holds one
    column's first cell of a kind: _OWNER is column << 32 | index, and _KEY is the cell's bytes and
    length if it has under 8, else a hash of them.
    """
    width, slots = u64(len(indices)), u64(len(table))
    shift = u64(64) - u64(lowest_bit(slots))
    counts = np.zeros(len(indices), np.uint64)
    start = row = column = entries = u64(0)
    while start < u64(len(words)):
        end, key = start, u64(0)
        while True:
            word = words[end]
            stops = _bytes_equal_to(word, delimiter) | _bytes_equal_to(word, _LINE_END)
            if stops:
                break
            key, end = (key ^ (key >> u64(29)) ^ word) * _MIX, end + u64(8)
        bits = u64(lowest_bit(stops)) - u64(7)
        ends_line = (word >> bits) & u64(0xFF) == _LINE_END
        end += bits >> u64(3)
        length = end - start
        if ends_line != (column == width - u64(1)) or (ends_line and length == 0 and column == 0):
            if length or column or not ends_line:
                return _RAGGED
            start = end + u64(1)
            continue
        key ^= word & ((u64(1) << bits) - u64(1))
        key |= (length + u64(1) if length < 8 else u64(0x80)) << u64(56)

        slot = ((key + (column << u64(40))) * _MIX) >> shift
        while table[slot, _KEY]:
            if table[slot, _KEY] == key and table[slot, _OWNER] >> u64(32) == column:
                if length < 8:
                    break
                if table[slot, _LENGTH] == length and _same(
                    words, table[slot, _START], start, length
                ):
                    break
            slot = (slot + u64(1)) & (slots - u64(1))
        else:
            entries += u64(1)
            if entries > slots >> u64(1):
                return _CROWDED
            table[slot, _KEY], table[slot, _OWNER] = key, column << u64(32) | counts[column]
            table[slot, _START], table[slot, _LENGTH] = start, length
            counts[column] += u64(1)

        indices[column, row] = table[slot, _OWNER]
        start = end + u64(1)
        row, column = (row + u64(1), u64(0)) if ends_line else (row, column + u64(1))
    return int(np.int64(row))
