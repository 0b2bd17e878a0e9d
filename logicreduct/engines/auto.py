"""Pick an engine by cost: for listing and counting, the compiled search wins once it is loaded.

Loading it takes most of a second, so a small function first goes to PySAT, which keeps it if
it has few solutions.
"""

import sys
from collections.abc import Iterator
from contextlib import closing

from logicreduct import bits
from logicreduct.budget import Budget
from logicreduct.engines import load_engine, search
from logicreduct.engines.auto_minimum import minimise
from logicreduct.engines.task import Run, Sets, Tally, Task, tallies_of

__all__ = ["count", "minimise", "solutions"]

_TRIAL_LITERALS = 10_000
_TRIAL_SOLUTIONS = 3_000
_TRIAL_SECONDS = 1.0


def solutions(task: Task, run: Run) -> Iterator[Sets]:
    found = _few_solutions(task, run)
    yield from search.solutions(task, run) if found is None else found


def count(task: Task, run: Run) -> Iterator[Tally]:
    found = _few_solutions(task, run)
    yield from search.count(task, run) if found is None else tallies_of(found, task.variables)


def _few_solutions(task: Task, run: Run) -> list[Sets] | None:
    """All solutions, if it pays to look for them without the compiled search."""
    part = "enumeration" if task.max_cost is None else "minimum"
    if f"{search.__name__}.{part}" in sys.modules or run.scheduler is not None:
        return None
    if bits.sizes(task.clauses).sum() > _TRIAL_LITERALS:
        return None

    def trial(budget: Budget) -> list[Sets] | None:
        found, total = [], 0
        with closing(load_engine("pysat").solutions(task, Run(budget))) as batches:
            for batch in batches:
                found.append(batch)
                total += len(batch)
                if total > _TRIAL_SOLUTIONS:
                    return None
        return found

    return run.budget.attempt(_TRIAL_SECONDS, trial)
