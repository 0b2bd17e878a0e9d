"""The reducts of a function that is known in full."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from logicreduct.bits import Masks
from logicreduct.engines import count_with, load_engine
from logicreduct.engines.task import Tally
from logicreduct.solving.cheapest import cheapest_reduct
from logicreduct.solving.selection import (
    Residue,
    Selection,
    core_of,
    residue_of,
    without_forbidden,
)
from logicreduct.solving.space import Batches, Improvements, NothingSelected, Space


@dataclass
class ClauseSpace(Space):
    clauses: Masks

    def _residue(self, selection: Selection) -> Residue | None:
        return residue_of(self.clauses, self.width, selection, self.run.budget)

    def reducts(self, selection: Selection) -> Batches:
        residue = self._residue(selection)
        if residue is None:
            return
        if residue.task is None:
            yield residue.reducts(np.empty((1, 0), np.int32))
            return
        with closing(load_engine(self.engine).solutions(residue.task, self.run)) as batches:
            yield from (residue.reducts(batch) for batch in batches if len(batch))

    def tallies(self, selection: Selection) -> Iterator[Tally]:
        residue = self._residue(selection)
        if residue is None or residue.task is None:
            return super().tallies(selection)
        return map(residue.tally, count_with(load_engine(self.engine), residue.task, self.run))

    def cheapest(self, selection: Selection) -> Improvements:
        return cheapest_reduct(self.clauses, self.width, selection, self.engine, self.run)

    def core(self, selection: Selection) -> Iterator[int]:
        if selection.required or selection.max_size is not None:
            return super().core(selection)
        clauses = without_forbidden(self.clauses, self.width, selection, self.run.budget)
        if not clauses.any(axis=1).all():
            raise NothingSelected
        return iter(core_of(clauses))
