"""A task, renumbered and laid out for the kernels."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.budget import Budget
from logicreduct.engines.task import Task
from logicreduct.errors import OptionError

MAX_TOTAL_COST = 2**62
SOLUTIONS_PER_STEP = 1 << 14
_CELLS_PER_BATCH = 1 << 22


class Problem(NamedTuple):
    """Clauses run from short to long; variables from cheap to dear, then from common to rare."""

    rows: Masks
    """(clauses, words): the variables of each clause."""
    columns: Masks
    """(variables, words): the clauses of each variable."""
    costs: NDArray[np.int64]
    spare: Masks
    """Family f is `spare[spare_starts[f] : spare_starts[f + 1]]`."""
    spare_starts: NDArray[np.int64]
    max_size: int
    listing: bool
    """Whether every solution is wanted, or only ever cheaper ones."""


class Piece(NamedTuple):
    """The sets that hold all of `chosen`, any of `candidates`, and cost at most `limit`."""

    chosen: Masks
    candidates: Masks
    limit: int
    warm: tuple[NDArray[np.int64], NDArray[np.float64]] | None = None
    """The multipliers and shares that the Lagrangian bound starts from."""


def whole(problem: Problem, limit: int) -> Piece:
    everything = bits.pack(np.ones(len(problem.costs), np.bool_))
    return Piece(np.zeros_like(everything), everything, limit)


class Outcome(NamedTuple):
    found: Masks
    """Solutions. Unless they are being listed, each is cheaper than the one before."""
    work: int
    """Roughly nanoseconds, but the same in every run."""


class Layout(NamedTuple):
    problem: Problem
    variables: NDArray[np.int32]
    """The task's number of each variable of the problem."""
    unit: int
    """What a cost of 1 in the problem is in the task."""


def lay_out(task: Task, budget: Budget) -> Layout:
    """Sort the task, and leave out the variables that are in no clause."""
    rows = task.clauses[np.argsort(bits.sizes(task.clauses), kind="stable")]
    columns = _transposed(rows, task.variables, budget)
    degrees = bits.sizes(columns)
    used = np.flatnonzero(degrees)
    costs, unit = _whole_costs([task.cost([variable]) for variable in used.tolist()])
    order = np.lexsort((-degrees[used], costs))
    variables = used[order].astype(np.int32)
    problem = Problem(
        rows=_renumbered(rows, variables, budget),
        columns=columns[variables],
        costs=costs[order],
        spare=_renumbered(np.concatenate([rows[:0], *task.spare]), variables, budget),
        spare_starts=np.cumsum([0, *map(len, task.spare)], dtype=np.int64),
        max_size=min(task.max_size or len(used), len(used), len(rows)),
        listing=task.max_cost is not None,
    )
    return Layout(problem, variables, unit)


def _whole_costs(costs: list[int]) -> tuple[NDArray[np.int64], int]:
    unit = math.gcd(*costs) or 1
    if sum(costs) // unit >= MAX_TOTAL_COST:
        raise OptionError(
            "the costs have too many digits for --engine search; round them, or use --engine pysat"
        )
    return np.array([cost // unit for cost in costs], np.int64), unit


def batches(rows: Masks, budget: Budget) -> Iterator[Masks]:
    size = 64 * max(1, _CELLS_PER_BATCH // (64 * 64 * rows.shape[1]))
    for start in range(0, max(1, len(rows)), size):
        budget.check()
        yield rows[start : start + size]


def _transposed(rows: Masks, width: int, budget: Budget) -> Masks:
    return np.hstack(
        [bits.pack(bits.unpack(batch, width).T.copy()) for batch in batches(rows, budget)]
    )


def _renumbered(rows: Masks, variables: NDArray[np.int32], budget: Budget) -> Masks:
    width = 64 * rows.shape[1]
    return np.vstack(
        [
            bits.pack(bits.unpack(batch, width).take(variables, axis=1))
            for batch in batches(rows, budget)
        ]
    )
