"""Count and list the minimal hitting sets of a task.

Both are the one search of `tree`. It takes large nodes one at a time (`branching`, `absorption`)
and finishes small ones in vectors (`lanes`, `truth_table`). `state` defines the words that they
use, `findings` takes their solutions, and `steps` runs them from Python.
"""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from logicreduct import bits
from logicreduct.engines.search.enumeration.counting import count_solutions
from logicreduct.engines.search.enumeration.problem import Problem, Tuning
from logicreduct.engines.search.enumeration.steps import first_piece, list_step
from logicreduct.engines.search.pool import explore
from logicreduct.engines.task import Run, Sets, Task

__all__ = ["Tuning", "count_solutions", "list_solutions"]


def list_solutions(task: Task, run: Run, tuning: Tuning | None = None) -> Iterator[Sets]:
    """Every solution of the task once, in memory that does not grow with their number.

    A step that finds nothing gives an empty batch, so that the caller can try something else.
    """
    problem = Problem.of(task, run, tuning or Tuning())
    root = first_piece(problem, bits.union(problem.families[0]))
    with closing(explore(list_step, problem, [root], run)) as results:
        for batches in results:
            yield from batches or [np.empty((0, 1), np.int32)]
