"""Count and list minimal hitting sets."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from logicreduct import bits
from logicreduct.engines.search.enumeration.tree import walk
from logicreduct.engines.search.pool import explore
from logicreduct.engines.task import Run, Sets, Tally, Task


def _step(shared: tuple, piece: tuple) -> tuple:
    clauses, owners, groups, limit, listing = shared
    by_size, by_variable, rows, left = walk(clauses, owners, groups, limit, listing, *piece)
    batches = []
    if listing:
        rows, sizes = rows
        starts = np.cumsum(sizes) - sizes
        for size in np.flatnonzero(by_size):
            batches.append(np.sort(rows[starts[sizes == size, None] + np.arange(size)], axis=1))
    return (by_size, by_variable, batches), left


def _explore(task: Task, run: Run, listing: bool) -> closing:
    families = (task.clauses, *task.spare)
    owners = np.repeat(np.arange(len(families)), [len(family) for family in families])
    limit = min(task.max_size or task.variables, task.variables)
    shared = np.concatenate(families), owners, len(families), limit, listing
    root = np.empty(0, np.int32), bits.union(task.clauses)
    return closing(explore(_step, shared, [root], run))


def count_solutions(task: Task, run: Run) -> Iterator[Tally]:
    by_size = by_variable = np.zeros(1, np.int64)
    with _explore(task, run, False) as results:
        for sizes, variables, _ in results:
            by_size, by_variable = by_size + sizes, by_variable + variables
            yield Tally(by_size.tolist(), by_variable[: task.variables].tolist())


def list_solutions(task: Task, run: Run) -> Iterator[Sets]:
    with _explore(task, run, True) as results:
        for _, _, batches in results:
            yield from batches
