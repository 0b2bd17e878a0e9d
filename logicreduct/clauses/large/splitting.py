"""Build the function of a large table without a pass over all pairs.

Take a known clause and one of its attributes, a. Either a leaves a pair unseparated, and then the
pair is in the smaller blocks that a splits off, or the pair's clause holds a. Once every attribute
of the clause has had its turn, the pairs that remain are absorbed by it, and need no look.
"""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.budget import Budget
from logicreduct.clauses.large import blocks
from logicreduct.clauses.large.blocks import Integers
from logicreduct.clauses.large.store import COUNT, WORK, Store
from logicreduct.roughsets import Conflicts
from logicreduct.roughsets.partition import distinct_rows, missing_counts, renumber
from logicreduct.table import Table

_TILE_CELLS = 32_768
_SAMPLES = 16
_REACH = 12
"""Blocks with at most this many pairs per entry are compared, not split."""
_WORK_PER_STEP, _WORK_PER_ENTRY, _WORK_PER_PAIR = 15_000, 5, 2
"""Costs in the store's units, to weigh splitting against comparing."""


@dataclass
class _Node:
    """The pairs that `chosen` leaves unseparated. Only those that all `excluded` separate are new."""

    entries: Integers
    spans: Integers
    chosen: Masks
    excluded: Masks
    turn: Masks
    """The attribute whose turn it is. It is excluded once its child is finished."""
    size: int
    patience: int
    """The total work at which splitting has cost this node more than comparing would."""
    parents_patience: float


def clauses_by_splitting(
    conflicts: Conflicts, max_clauses: float, seconds: float
) -> tuple[Masks, bool]:
    store = Store(bits.from_set(range(conflicts.width), conflicts.width), max_clauses)
    finished = conflicts.budget.attempt(
        seconds, lambda budget: _Builder(conflicts, store, budget).build()
    )
    return store.clauses, bool(finished) and store.complete


class _Builder:
    def __init__(self, conflicts: Conflicts, store: Store, budget: Budget) -> None:
        self._conflicts, self._table = conflicts, conflicts.table
        self._store, self._budget = store, budget
        self._nothing = bits.from_set([], conflicts.width)
        self._work = 0
        self._stack: list[_Node] = []
        self._tally = np.zeros(self._table.cardinalities.max(), np.int64)
        self._column = functools.cache(self._column_for_kernels)
        self._agreement = _agreement(self._table)
        self._rows = _rows_as_planes(self._table)

    def build(self) -> bool:
        self._enter(*_distinct_entries(self._conflicts), self._nothing, self._nothing)
        while self._stack:
            self._budget.check()
            self._advance(self._stack[-1])
        self._store.tidy(self._budget)
        return True

    def _enter(self, entries: Integers, spans: Integers, chosen: Masks, excluded: Masks) -> None:
        small, large, size, area = blocks.sort_by_size(entries, spans, _REACH)
        self._compare(entries, small, excluded)
        if not size:
            return
        samples = blocks.sample(entries, large, _SAMPLES, self._work % 2**31)
        # Even a long sample is kept, since it gives the node a clause to branch on.
        self._compare(*samples, self._nothing, any_size=True)
        above = min((min(n.patience, n.parents_patience) for n in self._stack[-1:]), default=np.inf)
        patience = self._work + area * _WORK_PER_PAIR * len(chosen)
        self._stack.append(
            _Node(entries, large, chosen, excluded, self._nothing, size, patience, above)
        )

    def _advance(self, node: _Node) -> None:
        """Give one more attribute its turn at this node, or finish the node."""
        if self._work > node.parents_patience:
            self._stack.pop()
            self._stack[-1].turn = self._nothing
            return
        node.excluded = node.excluded | node.turn
        place, candidates = blocks.tightest_open(self._store.clauses, node.chosen, node.excluded)
        step = _WORK_PER_STEP + node.size * _WORK_PER_ENTRY + self._store.clauses.size
        if candidates == 0:
            self._stack.pop()
        elif place < 0 or self._work + candidates * step > node.patience:
            self._stack.pop()
            self._compare(node.entries, node.spans, node.excluded)
        else:
            self._work += step
            options = bits.to_set(self._store.clauses[place] & ~node.excluded)
            attribute = min(options, key=self._agreement.__getitem__)
            node.turn = self._nothing.copy()
            node.turn[attribute // 64] = 1 << attribute % 64
            children = blocks.split(node.entries, node.spans, self._column(attribute), self._tally)
            self._enter(*children, node.chosen | node.turn, node.excluded)

    def _compare(
        self, entries: Integers, spans: Integers, holding: Masks, any_size: bool = False
    ) -> None:
        cursor, finished = np.zeros(3, np.int64), not len(spans)
        while not finished:
            shelf = self._store.shelf
            ceiling = self._conflicts.width if any_size else self._store.ceiling
            finished = blocks.compare(entries, spans, self._rows, shelf, holding, ceiling, cursor)
            self._work += int(shelf.state[WORK])
            if not finished:
                self._budget.report(f"building the function: {shelf.state[COUNT]:,} clauses")
                self._budget.check()
                if shelf.state[COUNT] + 2 > len(shelf.clauses):
                    self._store.tidy(self._budget)

    def _column_for_kernels(self, attribute: int) -> NDArray[Any]:
        """Nearly all tables share one compiled variant."""
        narrow = self._table.cardinalities[attribute] < 2**15
        return self._table.codes[attribute].astype(np.int16 if narrow else np.int32)


def _agreement(table: Table) -> list[float]:
    """Roughly, the share of pairs that each attribute leaves together."""
    some = table.codes[:, :: table.objects // 256 + 1]
    together = (some == np.roll(some, some.shape[1] // 3 + 1, axis=1)) | (some < 0)
    return list(together.mean(axis=1))


def _rows_as_planes(table: Table) -> Masks:
    # A lost cell is all ones, so in its column no value may be.
    largest = table.cardinalities - 1 + (missing_counts(table) > 0)
    depths = np.array([int(code).bit_length() for code in largest], np.int64)
    shape = table.objects, bits.words_for(len(depths)), blocks.FIRST_PLANE + depths.max()
    rows = np.empty(shape, np.uint64)
    tile = max(64, _TILE_CELLS // len(depths))
    for start in range(0, table.objects, tile):
        cells = table.codes[:, start : start + tile].astype(np.int32, order="C")
        blocks.fill_rows(cells, depths, rows[start : start + tile])
    return rows


def _distinct_entries(conflicts: Conflicts) -> tuple[Integers, Integers]:
    """The entries, block by block, with one object for all that are alike."""
    pairs = conflicts.pairs
    assert pairs.labels is not None
    labels = pairs.labels[pairs.objects].astype(np.int64)
    profiles, count = distinct_rows(conflicts.table)
    kept = np.arange(len(labels))
    if count < conflicts.table.objects:
        keys, count = renumber(
            pairs.blocks * count + profiles[pairs.objects], pairs.block_count * count
        )
        kinds = int(labels.max()) + 1
        keys, count = renumber(keys * kinds + labels, count * kinds)
        first = np.empty(count, np.int64)
        first[keys] = kept
        kept = np.sort(first)
    entries = (labels << 32 | pairs.objects << 2 | pairs.roles)[kept]
    bounds = np.searchsorted(pairs.blocks[kept], np.arange(pairs.block_count + 1))
    return entries, np.column_stack([bounds[:-1], bounds[1:]])
