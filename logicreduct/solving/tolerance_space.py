"""Approximate reducts. They have no function to build, so every clause is learnt from a failure."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.engines.task import Bounds
from logicreduct.solving.selection import Selection
from logicreduct.solving.space import Improvements
from logicreduct.solving.table_space import TableSpace


@dataclass
class ToleranceSpace(TableSpace):
    """Clauses come slowly, above all in a wide table, so the table is first asked directly."""

    def _build(self, selection: Selection, seconds: float) -> tuple[Masks, bool]:
        return bits.from_sets([], self.width), False

    def _reducts_near(self, start: Sequence[int], selection: Selection) -> list[tuple[int, ...]]:
        """One, by adding the attribute that separates the most pairs for its cost."""
        conflicts, allowed = self.conflicts, selection.allowed(self.width)
        if not conflicts.suffices(allowed):
            return []
        chosen, left = list(start), conflicts.left_by(start)
        allowed = [attribute for attribute in allowed if attribute not in start]
        while not conflicts.tolerates(left):
            objects, pairs = conflicts.confusions_with_each(allowed, left)
            gains = (int(conflicts.confusions(left).sum()) - pairs).astype(float)
            if (enough := objects <= conflicts.slack).any():
                gains = np.where(enough, gains.max(), gains / 2)
            prices = np.array([selection.cost([a]) for a in allowed], float) + 1e-9
            chosen.append(allowed.pop(int(np.argmax(gains / prices))))
            left = conflicts.left_by(chosen[-1:], left)
        reduct = tuple(sorted(conflicts.pruned(chosen)))
        return [reduct] if selection.fits(reduct) else []

    def _least_cost(self, selection: Selection) -> int:
        """A reduct is empty, or an attribute that suffices alone, or has two or more."""
        conflicts, allowed = self.conflicts, selection.allowed(self.width)
        if conflicts.suffices([]):
            return 0
        alone = conflicts.confusions_with_each(allowed, conflicts.pairs)[0] <= conflicts.slack
        costs = [selection.cost([attribute]) for attribute in allowed]
        return min([sum(sorted(costs)[:2]), *(c for c, ok in zip(costs, alone, strict=True) if ok)])

    def cheapest(self, selection: Selection) -> Improvements:
        lower, upper = 0, math.inf
        for reduct in self._reducts_near([], selection):
            if selection.required <= set(reduct):
                yield Bounds(0, reduct)
                lower, upper = self._least_cost(selection), selection.cost(reduct)
        with closing(super().cheapest(selection)) as improving:
            yield Bounds(lower)
            while lower < upper and (bounds := next(improving, None)):
                lower = max(lower, bounds.lower)
                if bounds.best is not None and selection.cost(bounds.best) < upper:
                    upper = selection.cost(bounds.best)
                    yield Bounds(lower, bounds.best)
                yield Bounds(lower)
