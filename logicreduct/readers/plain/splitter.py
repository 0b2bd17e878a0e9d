"""Cut lines at a delimiter, and number each column's distinct cells with one hash table."""

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from logicreduct.bits import pack
from logicreduct.compiled import kernel, lowest_bit
from logicreduct.readers.sheet import Indices, index_type

u64 = np.uint64
Words = NDArray[np.uint64]
Octets = NDArray[np.uint8]

_RAGGED, _CROWDED = -1, -2
_KEY, _OWNER, _START, _LENGTH = range(4)
_MIX = u64(0x9E3779B97F4A7C15)
_LINE_END = ord("\n")


class Splitter:
    def __init__(self, delimiter: str, width: int) -> None:
        self._delimiter, self._width = ord(delimiter), width
        self._room = 1 << max(16, (4 * width).bit_length())

    def split(self, block: memoryview) -> list[tuple[pa.Array, Indices]] | None:
        """Each column's distinct strings and indices, or None if a line has another width."""
        size = len(block) + 64 - len(block) % 64
        text = b"".join((block, b"\n" * (size + 8 - len(block)))).replace(b"\r", b"\n")
        octets = np.frombuffer(text, np.uint8, size)
        words = np.ndarray(size, np.uint64, text, strides=(1,))
        ends = pack((octets == self._delimiter) | (octets == _LINE_END))
        indices = np.empty((self._width, size // self._width + 1), np.uint32)
        while True:
            entries = np.empty((self._room, 4), np.uint64)
            rows, used = _number_cells(words, ends, entries, indices)
            if rows != _CROWDED:
                break
            self._room *= 8
        if rows == _RAGGED:
            return None
        found = entries.view(np.int64).take(1 + entries[1:used, _OWNER].argsort(), axis=0)
        strings = _strings(octets, found[:, _START], found[:, _LENGTH])
        bounds = np.searchsorted(found[:, _OWNER] >> 32, np.arange(self._width + 1)).tolist()
        return [
            (strings[first:last], column[:rows].astype(index_type(last - first)))
            for column, (first, last) in zip(indices, pairwise(bounds), strict=True)
        ]


def _strings(octets: Octets, starts: NDArray[Any], lengths: NDArray[Any]) -> pa.Array:
    offsets = np.append(0, lengths.cumsum())
    text = octets[np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])]
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.large_string(), len(starts), buffers)


@kernel
def _hash(words: Words, start: Any, length: Any) -> Any:
    """Of a cell of 8 bytes or more. The top bit sets it apart from the key of a short cell."""
    key = words[start + length - u64(8)]
    for step in range(u64(0), length - u64(8), u64(8)):
        key = (key ^ key >> u64(29)) * _MIX ^ words[start + u64(step)]
    return key | u64(1) << u64(63)


@kernel
def _differences(words: Words, first: Any, second: Any, length: Any) -> Any:
    """Zero if two cells of `length`, which is 8 or more, are equal."""
    differences = words[first + length - u64(8)] ^ words[second + length - u64(8)]
    for step in range(u64(0), length - u64(8), u64(8)):
        differences |= words[first + u64(step)] ^ words[second + u64(step)]
    return differences


@kernel
def _number_cells(
    words: Words, ends: Words, entries: Words, indices: NDArray[np.uint32]
) -> tuple[int, int]:
    """Fill `indices` (columns, room for all rows); return the rows and the end of the entries.

    `words[i]` holds bytes i to i + 7 of whole lines, and `ends` has a bit for each byte that ends a
    cell. Empty lines are skipped. The rows are _RAGGED or _CROWDED on failure.
    `entries` (a power of two, 4) gets, from entry 1 on, each column's first cell of each kind.
    _OWNER is column << 32 | index, and the _KEY of a cell under 8 bytes is its bytes and length.
    `slots` finds the entries by key and column, and is at most half full.
    """
    last_column, last_slot = u64(len(indices) - 1), u64(2 * len(entries) - 1)
    shift = u64(63 - lowest_bit(len(entries)))
    slots = np.zeros(2 * len(entries), np.uint32)
    counts = np.zeros(len(indices), np.uint64)
    following = row = column = u64(0)
    used = 1
    for base in range(0, len(words), 64):
        stops = ends[u64(base >> 6)]
        while stops:
            end = u64(base + lowest_bit(stops))
            stops &= stops - u64(1)
            start, length, following = following, end - following, end + u64(1)
            ends_line = words[end] & u64(0xFF) == u64(_LINE_END)
            if ends_line and length == 0 and column == 0:
                continue
            if ends_line != (column == last_column):
                return _RAGGED, 0

            if length < 8:
                key = words[start] & ((u64(1) << u64(8) * length) - u64(1)) | length << u64(56)
            else:
                key = _hash(words, start, length)
            slot = ((key + (column << u64(40))) * _MIX) >> shift
            while True:
                entry = slots[slot]
                if entry == 0:
                    break
                if entries[entry, _KEY] == key and entries[entry, _OWNER] >> u64(32) == column:
                    if length < 8:
                        break
                    first, alike = entries[entry, _START], entries[entry, _LENGTH] == length
                    if alike and not _differences(words, first, start, length):
                        break
                slot = (slot + u64(1)) & last_slot
            if entry == 0:
                if used == len(entries):
                    return _CROWDED, 0
                entry = np.uint32(used)
                slots[slot] = entry
                entries[entry, _KEY] = key
                entries[entry, _OWNER] = column << u64(32) | counts[column]
                entries[entry, _START], entries[entry, _LENGTH] = start, length
                counts[column] += u64(1)
                used += 1

            indices[column, row] = entries[entry, _OWNER]
            row, column = (row + u64(1), u64(0)) if ends_line else (row, column + u64(1))
    return int(np.int64(row)), used
