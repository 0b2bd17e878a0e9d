"""The search for a cheapest hitting set, and for all that tie with it."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from logicreduct import bits
from logicreduct.engines.search.minimum import dense
from logicreduct.engines.search.minimum.problem import Piece, Problem, lay_out
from logicreduct.engines.search.pool import explore
from logicreduct.engines.task import Bounds, Run, Sets, Task


def _root(problem: Problem, limit: int) -> Piece:
    everything = bits.pack(np.ones(len(problem.costs), np.bool_))
    return Piece(np.zeros_like(everything), everything, limit)


def find_minimum(task: Task, run: Run) -> Iterator[Bounds]:
    problem, variables, unit = lay_out(task, run.budget)
    lower, best = -(-task.min_cost // unit), None
    upper = int(problem.costs[-problem.max_size :].sum()) + 1
    stride, last_work = 1, 0
    while lower < upper:
        limit, work = min(lower + stride, upper) - 1, 0
        pending = [_root(problem, limit)]
        with closing(explore(dense.step, problem, pending, run)) as outcomes:
            for outcome in outcomes:
                work += outcome.work
                for members in bits.to_sets(outcome.found[-1:]):
                    if (cost := int(problem.costs[members].sum())) < upper:
                        upper, best = cost, tuple(sorted(variables[members].tolist()))
                        yield Bounds(lower * unit, best)
                if upper <= lower:
                    return
        lower = min(limit + 1, upper)
        yield Bounds(lower * unit, best)
        stride, last_work = stride * (2 if work < 2 * last_work else 1), work


def tied_minima(task: Task, run: Run) -> Iterator[Sets]:
    assert task.max_cost is not None
    problem, variables, unit = lay_out(task, run.budget)
    root = _root(problem, min(task.max_cost // unit, int(problem.costs.sum())))
    with closing(explore(dense.step, problem, [root], run)) as outcomes:
        for outcome in outcomes:
            sizes = bits.sizes(outcome.found)
            for size in np.unique(sizes).tolist():
                flags = bits.unpack(outcome.found[sizes == size], len(variables))
                yield np.sort(variables[np.nonzero(flags)[1]].reshape(-1, size), axis=1)
