"""Two-level logic minimisation: the solutions are the prime implicants that Espresso finds.

Espresso takes time quadratic in their number, gives nothing until it is done, and cannot be
interrupted. So it only ever gets functions that are provably small. A larger one is first split
by Shannon's expansion, f = v·f(v=1) + f(v=0), over the variables of its shortest clause.

Sets are Python integers here, with variable v at bit v.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

from pyeda.boolalg import espresso

from logicreduct.bits import Masks
from logicreduct.budget import Budget
from logicreduct.engines.streaming import Found, in_batches
from logicreduct.engines.task import Bounds, Run, Sets, Task

_FEW_VARIABLES = 12
"""By Sperner's theorem, they have at most 924 prime implicants."""
_FEW_PRODUCTS = 256
"""There are no more prime implicants than ways to take one variable from each clause."""
_ZERO, _ONE, _EITHER = 1, 2, 3
"""Espresso's positional cube notation."""


def solutions(task: Task, run: Run) -> Iterator[Sets]:
    yield from in_batches(_Expansion(task, run.budget).solutions())


def minimise(task: Task, run: Run) -> Iterator[Bounds]:
    expansion = _Expansion(task, run.budget)
    best = None
    for solution in expansion.solutions():
        if solution is not None:
            best = tuple(solution)
            if task.cost(best) <= task.min_cost:
                break
            expansion.max_cost = task.cost(best) - 1
            yield Bounds(task.min_cost, best)
    if best is not None:
        yield Bounds(task.cost(best), best)


def _prime_implicants(clauses: list[int]) -> list[int]:
    """Minimise a small monotone function. Its only prime cover holds every prime implicant.

    Espresso is given the OFF-set: a cube per clause, with the clause's variables at zero.
    """
    if not clauses:
        return [0]
    support = [1 << variable for variable in _variables(reduce(or_, clauses))]
    off_set = [
        (tuple(_ZERO if clause & bit else _EITHER for bit in support), (0,)) for clause in clauses
    ]
    espresso.set_config(  # It is global, so another user of pyeda may have changed it.
        single_expand=True,
        remove_essential=False,
        force_irredundant=False,
        unwrap_onset=False,
        recompute_onset=False,
        use_super_gasp=False,
    )
    cover = espresso.espresso(len(support), 1, off_set, intype=espresso.RTYPE)
    return sorted(
        sum(bit for bit, value in zip(support, cube, strict=True) if value == _ONE)
        for cube, _ in cover
    )


@dataclass(frozen=True)
class _Cofactor:
    """What is left of the task once `chosen` are 1, and the variables in no clause are 0."""

    chosen: list[int]
    clauses: list[int]
    spare: list[list[int]]
    """The task's families and, for each chosen variable, the clauses that it alone hits."""


class _Expansion:
    def __init__(self, task: Task, budget: Budget) -> None:
        self._task = task
        self._budget = budget
        self._max_size = task.max_size or task.variables
        self.max_cost = task.cost(range(task.variables)) if task.max_cost is None else task.max_cost
        """May be lowered between solutions."""

    def solutions(self) -> Found:
        spare = [self._integers(family) for family in self._task.spare]
        stack = [iter([_Cofactor([], self._integers(self._task.clauses), spare)])]
        while stack:
            self._budget.check()
            yield None
            if (part := next(stack[-1], None)) is None:
                stack.pop()
                continue
            usable = self._usable(part)
            clauses = list({clause & usable for clause in part.clauses})
            if 0 in clauses:
                continue
            if not _is_small(clauses):
                stack.append(_split(_Cofactor(part.chosen, clauses, part.spare)))
                continue
            for implicant in _prime_implicants(clauses):
                self._budget.check()
                if all(any(not s & implicant for s in family) for family in part.spare):
                    solution = sorted(part.chosen + _variables(implicant))
                    if (
                        len(solution) <= self._max_size
                        and self._task.cost(solution) <= self.max_cost
                    ):
                        yield solution

    def _usable(self, part: _Cofactor) -> int:
        """The variables that can be added without passing a limit or hitting a whole family."""
        room = self._max_size - len(part.chosen)
        money = self.max_cost - self._task.cost(part.chosen)
        if self._task.costs is None:
            room, usable = min(room, money), -1
        else:
            usable = sum(1 << v for v, cost in enumerate(self._task.costs) if cost <= money)
        if room <= 1:
            usable &= reduce(and_, part.clauses, -1) if room == 1 else 0
        for family in part.spare:
            usable &= ~reduce(and_, family)
        return usable

    def _integers(self, masks: Masks) -> list[int]:
        sets = []
        for start in range(0, len(masks), 10_000):
            self._budget.check()
            sets += [int.from_bytes(row, "little") for row in masks[start : start + 10_000]]
        return sets


def _is_small(clauses: list[int]) -> bool:
    if reduce(or_, clauses, 0).bit_count() <= _FEW_VARIABLES:
        return True
    products = 1
    for clause in clauses:
        products *= clause.bit_count()
        if products > _FEW_PRODUCTS:
            return False
    return len(clauses) <= _FEW_PRODUCTS


def _split(part: _Cofactor) -> Iterator[_Cofactor]:
    """Set each variable of the shortest clause to 1 in turn, and the later ones to 0."""
    later = min(part.clauses, key=int.bit_count)
    for variable in _variables(later):
        bit = 1 << variable
        later ^= bit
        spare = [[s for s in family if not s & bit] for family in part.spare]
        spare.append([clause ^ bit for clause in part.clauses if clause & bit])
        clauses = [clause & ~later for clause in part.clauses if not clause & bit]
        yield _Cofactor([*part.chosen, variable], clauses, spare)


def _variables(members: int) -> list[int]:
    variables = []
    while members:
        variables.append((members & -members).bit_length() - 1)
        members &= members - 1
    return variables
