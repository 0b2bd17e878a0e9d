"""Kernels on blocks of objects: the compiled form of `roughsets.Pairs`.

An *entry* is `label << 32 | object << 2 | roles`. A *span* is a block's start and end in an array
of entries. `rows` has shape (objects, words, 2 + planes): which cells are KNOWN, which are not
do-not-care and so VISIBLE, and then the bits of the codes, one plane each.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicreduct.bits import Masks
from logicreduct.clauses.large.store import (
    COUNT,
    WORK,
    WORK_PER_CALL,
    Shelf,
    absorbed_lately,
    offer,
)
from logicreduct.compiled import kernel, popcount
from logicreduct.roughsets.pairs import SOURCE, TARGET
from logicreduct.table import DONT_CARE

Integers = NDArray[np.int64]

KNOWN, VISIBLE, FIRST_PLANE = 0, 1, 2
ROLES = SOURCE | TARGET


@kernel
def _object(entry: int) -> Any:
    return np.uint32(entry) >> np.uint32(2)


@kernel
def _conflict(x: int, y: int) -> bool:
    return (x & SOURCE != 0) & (y & TARGET != 0) & (x >> 32 != y >> 32)


@kernel
def fill_rows(cells: NDArray[np.int32], depths: Integers, rows: Masks) -> None:
    """Turn `cells` (attributes, objects) into `rows`. Attribute a needs `depths[a]` planes."""
    attributes, objects = cells.shape
    planes = np.zeros((rows.shape[1], rows.shape[2], objects), np.uint64)
    for attribute in range(attributes):
        word, bit = attribute // 64, np.uint64(attribute % 64)
        for x in range(objects):
            planes[word, KNOWN, x] |= np.uint64(cells[attribute, x] >= 0) << bit
            planes[word, VISIBLE, x] |= np.uint64(cells[attribute, x] != DONT_CARE) << bit
        for plane in range(depths[attribute]):
            bits = planes[word, FIRST_PLANE + plane]
            for x in range(objects):
                bits[x] |= np.uint64(cells[attribute, x] >> plane & 1) << bit
    for x in range(objects):
        for word in range(rows.shape[1]):
            for plane in range(rows.shape[2]):
                rows[x, word, plane] = planes[word, plane, x]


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
            cell = cells[i] = column[_object(members[i])]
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
def compare(
    entries: Integers,
    spans: Integers,
    rows: Masks,
    shelf: Shelf,
    holding: Masks,
    ceiling: int,
    cursor: Integers,
) -> bool:
    """Offer the clause of every pair, if it holds all of `holding` and is not over `ceiling`.

    Returns whether it finished; otherwise the shelf is full, or time is up, and `cursor` (block,
    source, partner) says where to go on.
    """
    words, state, hot, room = rows.shape[1], shelf.state, shelf.hot, len(shelf.clauses) - 2
    differing, clause = np.empty(words, np.uint64), np.empty(words, np.uint64)
    state[WORK] = 0
    first_source, first_partner = cursor[1], cursor[2]
    for block in range(cursor[0], len(spans)):
        start, end = spans[block, 0], spans[block, 1]
        first_bystander = start
        while first_bystander < end and entries[first_bystander] & SOURCE:
            first_bystander += 1
        for i in range(max(start, first_source), end):
            one = entries[i]
            if not one & SOURCE:
                continue
            # Two sources meet once, in the turn of the earlier.
            for j in range(max(first_partner, min(first_bystander, i + 1)), end):
                other = entries[j]
                forward, backward = _conflict(one, other), _conflict(other, one)
                if not (forward | backward) or (j < i and other & SOURCE):
                    continue
                if state[COUNT] > room or state[WORK] > WORK_PER_CALL:
                    cursor[0], cursor[1], cursor[2] = block, i, j
                    return False
                state[WORK] += 2 + 2 * words
                x, y = _object(one), _object(other)
                symmetric = True
                for word in range(words):
                    bits = np.uint64(0)
                    for plane in range(FIRST_PLANE, rows.shape[2]):
                        bits |= rows[x, word, plane] ^ rows[y, word, plane]
                    differing[word] = bits
                    symmetric &= rows[x, word, KNOWN] == rows[y, word, KNOWN]
                for backwards in range(0 if forward else 1, 2 if backward else 1):
                    source, target = (y, x) if backwards else (x, y)
                    size, lacks = 0, np.uint64(0)
                    for word in range(words):
                        bits = differing[word] & rows[source, word, KNOWN]
                        bits &= rows[target, word, VISIBLE]
                        clause[word] = bits
                        size += popcount(bits)
                        lacks |= holding[word] & ~bits
                    wanted = (lacks == 0) & (size > 0) & (size <= ceiling)
                    if wanted and not (state[COUNT] and absorbed_lately(hot, clause)):
                        offer(shelf, clause)
                    if symmetric:
                        break
            first_partner = 0
            state[WORK] += end - start >> 1
        first_source = 0
    return True


@kernel
def tightest_open(clauses: Masks, chosen: Masks, excluded: Masks) -> tuple[int, int]:
    """Among the clauses that miss `chosen`, the one with the fewest attributes not `excluded`.

    Gives its place, or -1, and that number.
    """
    best, fewest = -1, 64 * len(chosen) + 1
    for place in range(len(clauses)):
        hit, candidates = np.uint64(0), 0
        for word in range(len(chosen)):
            hit |= clauses[place, word] & chosen[word]
            candidates += popcount(clauses[place, word] & ~excluded[word])
        if (hit == 0) & (candidates < fewest):
            best, fewest = place, candidates
    return best, fewest
