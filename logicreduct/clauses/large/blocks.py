"""Kernels on blocks of objects: the compiled form of `roughsets.Pairs`.

An *entry* is `label << 32 | object << 2 | roles`. A *span* is a block's start and end in an array
of entries.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicreduct.compiled import kernel
from logicreduct.roughsets.pairs import SOURCE, TARGET
from logicreduct.table import DONT_CARE

Integers = NDArray[np.int64]
Objects = NDArray[np.uint32]

ROLES = SOURCE | TARGET


@kernel
def object_of(entry: int) -> Any:
    return np.uint32(entry) >> np.uint32(2)


@kernel
def _conflict(x: int, y: int) -> bool:
    return (x & SOURCE != 0) & (y & TARGET != 0) & (x >> 32 != y >> 32)


@kernel
def split(
    entries: Integers, spans: Integers, column: NDArray[Any], tally: Integers
) -> tuple[Integers, Integers]:
    """The blocks of the pairs that one attribute leaves unseparated.

    `tally` has a zero for each value, before and after.
    """
    total = longest = 0
    for block in range(len(spans)):
        total += spans[block, 1] - spans[block, 0]
        longest = max(longest, spans[block, 1] - spans[block, 0])
    placed = np.empty(3 * total, np.int64)
    children = np.empty((total + 2 * len(spans), 2), np.int64)
    cells, values = np.empty(longest, np.int32), np.empty(longest + 1, np.int32)
    end = count = 0
    for block in range(len(spans)):
        members = entries[spans[block, 0] : spans[block, 1]]
        kinds = 0
        blind_source = open_target = False
        for i in range(len(members)):
            cell = cells[i] = column[object_of(members[i])]
            if cell >= 0:
                values[kinds] = cell
                kinds += tally[cell] == 0
                tally[cell] += 1
            else:
                blind_source |= members[i] & SOURCE != 0
                open_target |= cell == DONT_CARE and members[i] & TARGET != 0
        for kind in range(kinds):
            size, tally[values[kind]] = tally[values[kind]], end
            children[count, 0], children[count, 1] = end, end + size
            end += size
            count += size > 1
        for i in range(len(members)):
            if cells[i] >= 0:
                placed[tally[cells[i]]] = members[i]
                tally[cells[i]] += 1
        for kind in range(kinds):
            tally[values[kind]] = 0
        for starred in range(0 if blind_source else 1, 2 if open_target else 1):
            children[count, 0] = end
            for i in range(len(members)):
                if starred:
                    roles = SOURCE * (cells[i] >= 0) | TARGET * (cells[i] == DONT_CARE)
                else:
                    roles = SOURCE * (cells[i] < 0) | TARGET
                if members[i] & roles:
                    placed[end] = members[i] & (~ROLES | roles)
                    end += 1
            children[count, 1] = end
            count += 1
    return placed, children[:count]


@kernel
def sort_by_size(
    entries: Integers, spans: Integers, reach: int
) -> tuple[Integers, Integers, int, int]:
    """The small blocks with a conflict, the large ones, and the latter's entries and area.

    A block is small if it has at most `reach` pairs per entry.
    """
    small, large = np.empty((len(spans), 2), np.int64), np.empty((len(spans), 2), np.int64)
    smalls = larges = size = area = 0
    for block in range(len(spans)):
        start, end = spans[block, 0], spans[block, 1]
        members = entries[start:end]
        sources = targets = differences = 0
        for i in range(len(members)):
            sources += members[i] & SOURCE
            targets += members[i] >> 1 & 1
            differences |= members[i] ^ members[0]
        if not (differences >> 32 and sources and targets):
            continue
        if sources * targets <= reach * len(members):
            small[smalls, 0], small[smalls, 1] = start, end
            smalls += 1
        else:
            large[larges, 0], large[larges, 1] = start, end
            larges += 1
            size += len(members)
            area += sources * targets
    return small[:smalls], large[:larges], size, area


@kernel
def sample(entries: Integers, spans: Integers, count: int, seed: int) -> tuple[Integers, Integers]:
    """`count` conflicting pairs from all over the blocks, each as a block of its own."""
    picked, pairs = np.empty(2 * count, np.int64), np.empty((count, 2), np.int64)
    for k in range(count):
        seed = (seed * 48271 + 11) % (2**31 - 1)
        block = seed % len(spans)
        start, end = spans[block, 0], spans[block, 1]
        place = start + (seed >> 7) % (end - start)
        while not entries[place] & SOURCE:
            place = place + 1 if place + 1 < end else start
        x = y = entries[place]
        for _ in range(end - start):
            place = place + 1 if place + 1 < end else start
            if entries[place] & TARGET:
                y = entries[place]
                if _conflict(x, y):
                    break
        # If every target has x's label, some other source has not.
        while not _conflict(x, y):
            place = place + 1 if place + 1 < end else start
            x = entries[place]
        picked[2 * k], picked[2 * k + 1] = x, y
        pairs[k, 0], pairs[k, 1] = 2 * k, 2 * k + 2
    return picked, pairs


@kernel
def list_pairs(
    entries: Integers, spans: Integers, directed: bool, cursor: Integers, pairs: Objects
) -> int:
    """Fill `pairs` (2, room) with the objects of conflicting pairs, and say how many there are.

    Unless `directed`, one order of a pair stands for both. It goes on from `cursor` (block, source,
    partner), and stops once it has looked at `room` partners.
    """
    count, room = np.uint64(0), pairs.shape[1]
    source, partner = cursor[1], cursor[2]
    for block in range(cursor[0], len(spans)):
        start, end = spans[block, 0], spans[block, 1]
        # Two sources meet in the turn of the earlier, so the leading ones can be skipped.
        leaders = start
        while not directed and leaders < end and entries[leaders] & SOURCE:
            leaders += 1
        for i in range(max(start, source), end):
            x = entries[i]
            if not x & SOURCE:
                continue
            first = max(partner, min(leaders, i + 1))
            last = min(end, first + room)
            for j in range(first, last):
                y = entries[np.uint64(j)]
                either = (_conflict(x, y) | _conflict(y, x)) & ((j > i) | (y & SOURCE == 0))
                pairs[0, count], pairs[1, count] = object_of(x), object_of(y)
                count += np.uint64(_conflict(x, y) if directed else either)
            room -= last - first
            if last < end:
                cursor[0], cursor[1], cursor[2] = block, i, last
                return int(count)
            partner = 0
        source = 0
    cursor[0] = len(spans)
    return int(count)
