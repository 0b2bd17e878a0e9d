"""Minimal and cheapest models of a formula, through PySAT.

Variable v of a task is literal v + 1. Helper variables come after those.
"""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from pysat.solvers import Solver

from logicreduct.budget import Budget
from logicreduct.engines.streaming import Found, in_batches
from logicreduct.engines.task import Bounds, Sets

_SOLVER = "minicard"
"""It has cardinality constraints built in, and checks its limits at every decision."""
_SECONDS_PER_SLICE = 0.1

Chosen = tuple[int, ...]


class Formula:
    """A solver in which a subset of a model's variables is always within the limits.

    Methods that solve are generators. They yield None between slices of work, and return
    their answer.
    """

    def __init__(self, variables: int, max_size: int | None, budget: Budget) -> None:
        self.variables = self.top = variables
        self.budget = budget
        self.solver = Solver(name=_SOLVER)
        self.add = self.solver.add_clause
        self._left_out = [-literal for literal in range(1, variables + 1)]
        self._propagations = 10_000
        if max_size is not None and max_size < variables:
            self.solver.add_atmost(list(range(1, variables + 1)), max_size)

    def helper(self) -> int:
        """A new variable."""
        self.top += 1
        return self.top

    def block(self, chosen: Chosen) -> None:
        """Rule out a set and its supersets."""
        self.add([-variable - 1 for variable in chosen])

    def model(self, assumptions: Sequence[int] = ()) -> Generator[None, None, Chosen | None]:
        """The true variables of some model, or None if there is no model."""
        self.solver.set_phases(self._left_out)
        while True:
            self.budget.check()
            self.solver.prop_budget(self._propagations)
            started = time.monotonic()
            # Unless it expects an interrupt, PySAT replaces the handler of SIGINT by its own.
            satisfiable = self.solver.solve_limited(assumptions, expect_interrupt=True)
            if satisfiable is not None:
                break
            quick = time.monotonic() - started < _SECONDS_PER_SLICE
            self._propagations = 1000 + int(self._propagations * (1.5 if quick else 0.5))
            yield None
        if not satisfiable:
            return None
        return tuple(lit - 1 for lit in self.solver.get_model()[: self.variables] if lit > 0)

    def shrink(self, chosen: Chosen) -> Generator[None, None, Chosen]:
        """A minimal model within a model. It is blocked, so it will not be found again."""
        while True:
            self.block(chosen)
            inside = set(chosen)
            smaller = yield from self.model(
                [-v - 1 for v in range(self.variables) if v not in inside]
            )
            if smaller is None:
                return chosen
            chosen = smaller


def minimal_models(
    formula: Formula, costs: Sequence[int] | None = None, max_cost: int | None = None
) -> Iterator[Sets]:
    """Every subset-minimal model that costs at most `max_cost`."""
    if max_cost is None:
        return in_batches(_all_minimal(formula))
    return in_batches(_affordable(formula, costs or [1] * formula.variables, max_cost))


def cheapest_model(
    formula: Formula, costs: Sequence[int] | None, lower: int = 0
) -> Iterator[Bounds]:
    """Bounds on the cheapest model, given that none costs less than `lower`."""
    costs = costs or [1] * formula.variables
    best, upper = None, sum(costs) + 1
    with closing(_by_cost(formula, costs)) as steps:
        for floor, chosen in steps:
            known = lower, upper
            if chosen is not None and (cost := sum(costs[v] for v in chosen)) < upper:
                best, upper = chosen, cost
            lower = max(lower, floor)
            if lower >= upper:
                break
            if (lower, upper) != known:
                yield Bounds(lower, best)
    if best is not None:
        yield Bounds(upper, best)


def _all_minimal(formula: Formula) -> Found:
    while (chosen := (yield from formula.model())) is not None:
        yield (yield from formula.shrink(chosen))


def _affordable(formula: Formula, costs: Sequence[int], max_cost: int) -> Found:
    with closing(_by_cost(formula, costs)) as steps:
        for floor, chosen in steps:
            if floor > max_cost:
                return
            yield (
                chosen if chosen is not None and sum(costs[v] for v in chosen) <= max_cost else None
            )


def _by_cost(
    formula: Formula, costs: Sequence[int]
) -> Generator[tuple[int, Chosen | None], None, None]:
    """Every minimal model, each with a floor under its cost and that of all still to come.

    This is the loop of RC2 (Ignatiev, Morgado and Marques-Silva, 2019), taken step by step so
    that it can report and stop. It assumes that the dearest variables are false, relaxes each
    unsatisfiable core, and turns to cheaper variables whenever it finds a model.
    """
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    wishes = WCNF()
    for literal, cost in enumerate(costs, 1):
        if cost:
            wishes.append([-literal], weight=cost)
    wishes.nv = formula.top
    with RC2(wishes, solver=_SOLVER) as rc2:
        rc2.oracle.delete()
        rc2.oracle = formula.solver

        def step(least: int) -> Generator[None, None, Chosen | None]:
            assumed = [wish for wish in rc2.sels + rc2.sums if rc2.wght[wish] >= least]
            chosen = yield from formula.model(assumed)
            return None if chosen is None else (yield from formula.shrink(chosen))

        least = max(costs, default=0) + 1
        while True:
            solving = step(least)
            try:
                while True:
                    yield rc2.cost, next(solving)
            except StopIteration as done:
                chosen = done.value
            if chosen is not None:
                yield rc2.cost, chosen
                cheaper = [rc2.wght[w] for w in rc2.sels + rc2.sums if rc2.wght[w] < least]
                least = (max(cheaper, default=0) + 1) // 2
                continue
            rc2.get_core()
            if not rc2.core:
                return
            rc2.process_core()
            yield rc2.cost, None
