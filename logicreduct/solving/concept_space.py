"""Reducts that a solver finds from the table itself, with no discernibility function."""

from dataclasses import dataclass, replace
from importlib import import_module
from types import ModuleType

from logicreduct.engines.concept.task import ConceptTask
from logicreduct.roughsets import vague
from logicreduct.solving.selection import Selection
from logicreduct.solving.space import Batches, Improvements, Space, holding_required
from logicreduct.solving.table_space import TableSpace
from logicreduct.table import Table

CONCEPT_ENGINES = ("auto", "pysat", "clingo")


def _solver(engine: str) -> ModuleType:
    return import_module(f"logicreduct.engines.concept.{'pysat' if engine == 'auto' else engine}")


def _task(table: Table, epsilon: float | None, selection: Selection) -> ConceptTask:
    return ConceptTask(
        table.codes,
        table.classes,
        vague(table, epsilon),
        tuple(selection.allowed(len(table.attributes))),
        selection.max_size,
        selection.costs,
        selection.max_cost,
    )


@dataclass
class ConceptSpace(Space):
    """`concept` on a table with do-not-care cells, where adding an attribute can do harm."""

    table: Table
    epsilon: float | None

    def reducts(self, selection: Selection) -> Batches:
        task = _task(self.table, self.epsilon, selection)
        return holding_required(_solver(self.engine).solutions(task, self.run), selection)

    def cheapest(self, selection: Selection) -> Improvements:
        if selection.required:
            return super().cheapest(selection)
        return _solver(self.engine).minimise(_task(self.table, self.epsilon, selection), self.run)

    def some(self, selection: Selection) -> tuple[int, ...] | None:
        if selection.required:
            return super().some(selection)
        return _solver(self.engine).find(_task(self.table, self.epsilon, selection), self.run)

    def smaller(self, attributes: list[int]) -> tuple[int, ...] | None:
        """A proper subset that preserves the positive region too, if there is one."""
        if not attributes:
            return None
        inside = Selection(forbidden=frozenset(range(self.width)) - set(attributes))
        return self.some(replace(inside, max_size=len(attributes) - 1))


@dataclass
class AspTableSpace(TableSpace):
    """`positive` on a small incomplete table, listed by clingo from the cells themselves."""

    epsilon: float | None = None

    def reducts(self, selection: Selection) -> Batches:
        task = _task(self.conflicts.table, self.epsilon, selection)
        return holding_required(_solver("clingo").positive_solutions(task, self.run), selection)
