"""Structure that lets solutions be counted without visiting each.

*Components* share no variable, so they are searched apart and their counts are multiplied.
*Twins* are in the same clauses, so a solution holds at most one of them, and any other would do
as well. One leader is searched in the place of all, and its solutions are weighed.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.budget import Budget
from logicreduct.engines.search.enumeration.problem import SMALL_CELLS, Problem
from logicreduct.engines.search.enumeration.state import Words
from logicreduct.engines.task import Sets

_MOST_WORDS_READ = 1 << 26


def find_components(problem: Problem, budget: Budget) -> list[Masks]:
    """The variables of each component. What would take long to part stays together."""
    clauses, *spare = problem.families
    used = bits.union(clauses)
    if problem.max_size < min(len(clauses), bits.sizes(used)):
        return [used]  # The limit ties them together.
    ties = [bits.union(family)[None] & used for family in spare]
    links = np.concatenate([clauses, *ties]) if ties else clauses
    components, words_read = [], 0
    reached = links[0]
    while (reached != used).any() and words_read < _MOST_WORDS_READ:
        budget.check()
        words_read += links.size
        linked = bits.meets(links, reached)
        if linked.any():
            reached, links = reached | bits.union(links[linked]), links[~linked]
        else:
            components.append(reached)
            used, reached = used & ~reached, links[0]
    return [*components, used]


class Twins(NamedTuple):
    leader: Words
    """For each of the task's variables, the first of its twins."""
    copies: Words
    """How many variables share its leader."""
    searched: Masks
    """The leaders, as bits of the problem."""

    def weigh(self, batches: list[Sets], max_size: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Count, by size and by variable, all that these sets of leaders stand for."""
        by_size, by_leader = np.zeros(max_size + 1, object), np.zeros(len(self.leader), object)
        for sets in batches:
            copies = self.copies[sets]
            with np.errstate(over="ignore"):
                exact = np.int64 if copies.prod(axis=1, dtype=float).sum() < 2.0**62 else object
            weights = copies.astype(exact, copy=False).prod(axis=1)
            held = np.zeros(len(self.leader), exact)
            np.add.at(held, sets.ravel(), weights.repeat(sets.shape[1]))
            by_size[sets.shape[1]] += int(weights.sum())
            by_leader += held
        return by_size, by_leader[self.leader] // self.copies


def find_twins(problem: Problem) -> Twins | None:
    """The twins, if there are any and the problem is small enough to look."""
    rows = problem.rows
    if len(rows) * problem.variables > SMALL_CELLS:
        return None
    used = bits.to_set(bits.union(problem.families[0]))
    # Most variables differ within the first few clauses.
    for sample in (rows[:256], rows):
        columns = np.packbits(bits.unpack(sample, len(problem.names)), axis=0).T
        first: dict[bytes, int] = {}
        leaders = [first.setdefault(columns[bit].tobytes(), bit) for bit in used]
        if len(first) == len(used):
            return None
    leader = np.arange(problem.variables)
    leader[problem.names[used]] = problem.names[leaders]
    return Twins(leader, np.bincount(leader)[leader], bits.from_set(leaders, len(problem.names)))
