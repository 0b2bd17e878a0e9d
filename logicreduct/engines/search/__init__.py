"""The compiled search. Each part loads its kernels when it is first used."""

from collections.abc import Iterator

from logicreduct.engines.task import Bounds, Run, Sets, Tally, Task


def solutions(task: Task, run: Run) -> Iterator[Sets]:
    if task.max_cost is not None:
        from logicreduct.engines.search.minimum import tied_minima

        return tied_minima(task, run)
    from logicreduct.engines.search.enumeration import list_solutions

    return list_solutions(task, run)


def count(task: Task, run: Run) -> Iterator[Tally]:
    from logicreduct.engines.search.enumeration import count_solutions

    return count_solutions(task, run)


def minimise(task: Task, run: Run) -> Iterator[Bounds]:
    from logicreduct.engines.search.minimum import find_minimum

    return find_minimum(task, run)
