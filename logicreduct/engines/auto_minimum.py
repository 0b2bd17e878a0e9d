"""Pick the engine for a minimum by cost."""

import sys
from collections.abc import Iterator

from logicreduct import bits
from logicreduct.engines import load_engine, search
from logicreduct.engines.task import Bounds, Run, Task

_TRIAL_LITERALS = 10_000
_TRIAL_SECONDS = 0.5


def minimise(task: Task, run: Run) -> Iterator[Bounds]:
    if task.costs is not None and sum(task.costs) >= 2**62:
        yield from load_engine("pysat").minimise(task, run)
        return
    loaded = f"{search.__name__}.minimum" in sys.modules
    if not loaded and bits.sizes(task.clauses).sum() <= _TRIAL_LITERALS:
        found = run.budget.attempt(
            _TRIAL_SECONDS, lambda budget: list(load_engine("pysat").minimise(task, Run(budget)))
        )
        if found is not None:
            yield from found
            return
    yield from search.minimise(task, run)
