"""From the pairs that must stay separated to absorbed clauses."""

import math

import numpy as np

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.clauses.absorption import absorb, kernels_are_loaded
from logicreduct.roughsets import Conflicts, clauses_between

_WORDS_WITHOUT_KERNELS = 4_000_000
_WORDS_NOT_WORTH_A_KERNEL = 2_000
_WORDS_AT_ONCE = 8_000


def build_clauses(
    conflicts: Conflicts, max_clauses: float = math.inf, seconds: float = math.inf
) -> tuple[Masks, bool]:
    """The clauses of the discernibility function, and whether they are all of it.

    A function of more than about `max_clauses` is cut down to its shortest clauses. After
    `seconds`, the clauses found so far are returned.
    """
    conflicts.budget.report("building the discernibility function")
    words = bits.words_for(conflicts.width)
    small = _WORDS_NOT_WORTH_A_KERNEL if kernels_are_loaded() else _WORDS_WITHOUT_KERNELS
    if conflicts.pairs.block_area() * words <= small:
        return _from_all_pairs(conflicts, _WORDS_AT_ONCE // words + 1), True
    from logicreduct.clauses.large.splitting import clauses_by_splitting

    return clauses_by_splitting(conflicts, max_clauses, seconds)


def _from_all_pairs(conflicts: Conflicts, at_once: int) -> Masks:
    found = [bits.from_sets([], conflicts.width)]
    for x, y, wanted in conflicts.pairs.listed(at_once):
        conflicts.budget.check()
        found.append(clauses_between(conflicts.table, x, y)[wanted])
    clauses = np.concatenate(found)
    return absorb(clauses[clauses.any(axis=1)], conflicts.budget)
