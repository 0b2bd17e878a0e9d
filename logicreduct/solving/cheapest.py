"""A cheapest reduct, also of a function that is too large to build (implicit hitting sets).

Every reduct hits the clauses known so far, so their minimum is a lower bound. When a candidate
fails on the table, the clauses that it misses join them, and the engine starts again.
"""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

import numpy as np

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.engines import load_engine
from logicreduct.engines.task import Bounds, Run
from logicreduct.roughsets import Conflicts
from logicreduct.solving.selection import Selection, residue_of
from logicreduct.solving.space import Improvements


def cheapest_reduct(
    clauses: Masks, width: int, selection: Selection, engine: str, run: Run, proven: int = 0
) -> Improvements:
    """Bounds for a function that is known in full. No reduct costs less than `proven`."""
    residue = residue_of(clauses, width, selection, run.budget)
    if residue is None:
        return
    base = selection.cost(residue.fixed)
    if residue.task is None:
        yield Bounds(base, residue.fixed)
        return
    task = replace(residue.task, min_cost=max(0, proven - base))
    lower = base + max(task.min_cost, min(task.costs or [1]))
    yield Bounds(lower)
    with closing(load_engine(engine).minimise(task, run)) as improving:
        for bounds in improving:
            lower, best = max(lower, base + bounds.lower), None
            if bounds.best is not None:
                solution = _irredundant(bounds.best, task.clauses, task.variables, task.costs)
                best = tuple(residue.reducts(np.array([solution], np.int32))[0].tolist())
            yield Bounds(lower, best)


def cheapest_lazily(
    clauses: Masks, conflicts: Conflicts, selection: Selection, engine: str, run: Run
) -> Improvements:
    """Bounds for a function of which only `clauses` are known. Nothing may be required."""
    if not conflicts.suffices(selection.allowed(conflicts.width)):
        return
    lower, upper = 0, None
    while upper is None or lower < upper:
        missed = clauses[:0]
        search = cheapest_reduct(clauses, conflicts.width, selection, engine, run, lower)
        with closing(search):
            for bounds in search:
                lower, best = max(lower, bounds.lower), bounds.best
                if best is not None and (upper is None or selection.cost(best) < upper):
                    best, missed = repaired(best, conflicts, selection)
                    if selection.fits(best) and (upper is None or selection.cost(best) < upper):
                        upper = selection.cost(best)
                        yield Bounds(lower, best)
                yield Bounds(lower)
                if len(missed) or lower == upper:
                    break
        if not len(missed):
            return
        clauses = np.concatenate([clauses, missed])


def repaired(
    start: Iterable[int], conflicts: Conflicts, selection: Selection
) -> tuple[tuple[int, ...], Masks]:
    """Grow a set greedily until it suffices, and prune it. Also gives the clauses that it missed.

    The allowed attributes must suffice.
    """
    chosen, width = list(start), conflicts.width
    prices = np.array(selection.costs or [1] * width, float) + 1e-9
    prices[list(selection.forbidden)] = np.inf
    found = [conflicts.missed_clauses(chosen)]
    while len(found[-1]):
        chosen.append(int(np.argmax(bits.unpack(found[-1], width).sum(axis=0) / prices)))
        found.append(conflicts.missed_clauses(chosen))
    reduct = conflicts.pruned(sorted(chosen, key=prices.__getitem__))
    return tuple(sorted(reduct)), np.concatenate(found)


def _irredundant(
    chosen: tuple[int, ...], clauses: Masks, variables: int, costs: tuple[int, ...] | None
) -> list[int]:
    """Drop the variables that the others make needless, the dearest first."""
    hitters = bits.sizes(clauses & bits.from_set(chosen, variables))
    kept = []
    for variable in sorted(chosen, key=lambda v: -costs[v] if costs else 0):
        own = clauses[:, variable // 64] >> np.uint64(variable % 64) & np.uint64(1) != 0
        if (hitters[own] == 1).any():
            kept.append(variable)
        else:
            hitters -= own
    return sorted(kept)
