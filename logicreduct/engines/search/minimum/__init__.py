"""The search for a cheapest hitting set, and for all that tie with it."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

import numpy as np

from logicreduct import bits
from logicreduct.engines.search.minimum import proof
from logicreduct.engines.search.minimum.problem import lay_out
from logicreduct.engines.search.pool import explore
from logicreduct.engines.task import Bounds, Run, Sets, Task


def find_minimum(task: Task, run: Run) -> Iterator[Bounds]:
    """Bounds on the cheapest solution, as they improve."""
    problem, variables, unit = lay_out(task, run.budget)
    state = proof.Proof(problem, -(-task.min_cost // unit), run)
    told = None
    with closing(state.steps()) as steps:
        for _ in steps:
            best = None if state.best is None else tuple(sorted(variables[state.best].tolist()))
            if (bounds := Bounds(state.lower * unit, best)) != told:
                yield (told := bounds)


def tied_minima(task: Task, run: Run) -> Iterator[Sets]:
    """Every solution that costs `task.max_cost`, which is the least cost."""
    assert task.max_cost is not None
    problem, variables, unit = lay_out(task, run.budget)
    state = proof.Proof(problem, 0, run)
    for _ in state.choose_method():
        pass
    step, shared, root = state.method
    root = root._replace(limit=min(task.max_cost // unit, int(problem.costs.sum())))
    with closing(explore(partial(step, quota=proof.STEP_WORK), shared, [root], run)) as outcomes:
        for found, _ in outcomes:
            sizes = bits.sizes(found)
            for size in np.unique(sizes).tolist():
                flags = bits.unpack(found[sizes == size], len(variables))
                yield np.sort(variables[np.nonzero(flags)[1]].reshape(-1, size), axis=1)
