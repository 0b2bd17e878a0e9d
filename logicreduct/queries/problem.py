"""Check a query's options once, and hold what follows from them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any, TypedDict
from weakref import WeakSet

from logicreduct.budget import Budget, Stopped, StopReason, current_watch, notice
from logicreduct.clauses import Cnf, read_cnf
from logicreduct.engines import ENGINES
from logicreduct.engines.task import Run
from logicreduct.errors import LimitError, OptionError, UnfinishedError, check_choice
from logicreduct.files import FilePath
from logicreduct.queries.result import Statement
from logicreduct.roughsets import CRITERIA, Conflicts, certain, conflicts_of
from logicreduct.solving import (
    CONCEPT_ENGINES,
    AspTableSpace,
    ClauseSpace,
    ConceptSpace,
    Selection,
    Space,
    TableSpace,
)
from logicreduct.table import DONT_CARE, Table, read_table, resolve_names

Source = Table | Cnf | FilePath
"""A table, a function, or the path of either, which is then read with the default options."""
Names = str | Sequence[str]

DISCRETIZATIONS = ("none", "auto", "mdl", "quantile", "boolean")
_MAX_JOBS = 1024
_OBJECTS_FOR_TABLE_LEVEL_ASP = 40


class TableOptions(TypedDict, total=False):
    """How the cells of a table are taken."""

    missing: str | None
    epsilon: float | None
    discretize: str
    time_limit: float | None


class CriterionOptions(TableOptions, total=False):
    """What a set of attributes must preserve."""

    preserve: str | None
    tolerance: float | None
    engine: str


class Options(CriterionOptions, total=False):
    """Which reducts count, and where the search runs."""

    require: Names | None
    forbid: Names | None
    max_size: int | None
    jobs: int | None
    scheduler: Any


@dataclass
class Problem:
    """One query's table or function, criterion, selection and means."""

    source: Table | Cnf
    criterion: str | None
    epsilon: float | None
    tolerance: float | None
    discretize: str
    selection: Selection
    engine: str
    run: Run
    stopped: StopReason | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.source.attributes

    def named(self, attributes: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.names[a] for a in sorted(attributes))

    def numbered(self, names: Names | None, option: str) -> list[int]:
        return _numbered(names, self.names, option)

    def restarted(self, seconds: float | None) -> "Problem":
        """The same problem, with a new time limit that starts now."""
        return replace(self, run=replace(self.run, budget=Budget(seconds)), stopped=None)

    @property
    def statement(self) -> Statement:
        return Statement(
            self.source.decision, self.criterion, self.source.missing, self.engine, self.stopped
        )

    @property
    def table_as_given(self) -> Table:
        if isinstance(self.source, Cnf):
            raise OptionError(
                "this needs a table; a DIMACS function goes with reducts, count, core, minimal "
                "and export"
            )
        return self.source

    @cached_property
    def table(self) -> Table:
        """The table, discretized if that was asked for."""
        table = self.table_as_given
        if self.discretize != "none":
            from logicreduct.discretization import discretize

            table = discretize(table, self.discretize, self.run.budget)
        if table not in _warned:
            _warned.add(table)
            for trap in table.traps():
                notice(trap)
        return table

    @cached_property
    def conflicts(self) -> Conflicts:
        table, budget = self.table, self.run.budget
        assert self.criterion is not None
        conflicts = conflicts_of(table, self.criterion, budget, self.epsilon, self.tolerance)
        about_positive = self.criterion in ("positive", "positive-pairs", "concept")
        if (
            about_positive
            and not conflicts.pairs
            and not certain(table, self.epsilon, budget).any()
        ):
            notice(
                "the positive region is empty: every object looks like one with another decision, "
                "so the empty set is the only reduct; try --preserve generalized or pairs"
            )
        return conflicts

    @property
    def is_monotone(self) -> bool:
        """Whether a superset of a sufficient set always suffices."""
        return self.criterion != "concept" or not (self.table.codes == DONT_CARE).any()

    def space(self, few: bool = False) -> Space:
        """The problem's reducts. `few` says that only a few of them will be looked at."""
        means = len(self.names), self.engine, self.run
        if isinstance(self.source, Cnf):
            return ClauseSpace(*means, self.source.masks)
        if not self.is_monotone:
            return self.concept_space()
        if (
            (self.engine, self.criterion) == ("clingo", "positive")
            and not self.tolerance
            and self.table.objects <= _OBJECTS_FOR_TABLE_LEVEL_ASP
            and (self.table.codes < 0).any()
        ):
            return AspTableSpace(*means, self.conflicts, few, self.epsilon)
        return TableSpace(*means, self.conflicts, few)

    def concept_space(self) -> ConceptSpace:
        if self.engine not in CONCEPT_ENGINES:
            raise OptionError(
                f"--engine {self.engine} cannot express --preserve concept on a table with "
                "do-not-care cells, which has no discernibility function; use clingo or pysat"
            )
        return ConceptSpace(len(self.names), self.engine, self.run, self.table, self.epsilon)

    def require_function(self) -> None:
        """Refuse a problem whose reducts are not the prime implicants of a function."""
        if self.tolerance or not (isinstance(self.source, Cnf) or self.is_monotone):
            cause = "--tolerance" if self.tolerance else "--preserve concept with do-not-care cells"
            raise OptionError(f"{cause} has no discernibility function; use `reducts` instead")

    def explain_empty_selection(self) -> None:
        selection = self.selection
        wishes = [
            selection.required and f"holds {', '.join(self.named(selection.required))} (--require)",
            selection.forbidden
            and f"avoids {', '.join(self.named(selection.forbidden))} (--forbid)",
            selection.max_size is not None
            and f"has a size of at most {selection.max_size} (--max-size)",
        ]
        notice(f"no reduct {' and '.join(wish for wish in wishes if wish)}")

    @contextmanager
    def running(self) -> Iterator[None]:
        """Do the work. If it is cut short, the block ends early and `stopped` says why."""
        handle = current_watch()
        with ExitStack() as stack:
            try:
                if self.run.scheduler is not None:
                    from logicreduct.engines.search.cluster import connected

                    client = stack.enter_context(connected(self.run.scheduler))
                    self.run = replace(self.run, scheduler=client)
                yield
            except Stopped as stop:
                self.stopped = handle.stopped = stop.reason
            except MemoryError as error:
                raise LimitError(
                    "this needs more memory than there is; drop columns with --ignore, "
                    "or use fewer rows"
                ) from error

    @contextmanager
    def running_to_the_end(self) -> Iterator[None]:
        """Do work that has no partial answer."""
        with self.running():
            yield
        if self.stopped:
            cause = "interrupted" if self.stopped == "interrupt" else "the time limit ran out"
            raise UnfinishedError(f"{cause} before there was an answer")


_warned: WeakSet[Table] = WeakSet()


def pose(
    source: Source,
    *,
    missing: str | None = None,
    epsilon: float | None = None,
    discretize: str = "none",
    time_limit: float | None = None,
    preserve: str | None = None,
    tolerance: float | None = None,
    engine: str = "auto",
    require: Names | None = None,
    forbid: Names | None = None,
    max_size: int | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
) -> Problem:
    """Check the options, and start the clock."""
    if isinstance(source, str | os.PathLike):
        source = read_cnf(source) if Cnf.is_file(source) else read_table(source)
    elif not isinstance(source, Table | Cnf):
        raise OptionError(
            f"expected a Table, a Cnf or a path, not {type(source).__name__}; "
            "wrap a data frame as Table(frame, decision=...)"
        )
    check_choice("--engine", engine, ENGINES)
    check_choice("--discretize", discretize, DISCRETIZATIONS)
    check_share("--epsilon", epsilon)
    check_share("--tolerance", tolerance)
    check_whole("--max-size", max_size, 0)
    check_whole("--jobs", jobs, 1, _MAX_JOBS)
    if scheduler is not None and engine not in ("auto", "search"):
        raise OptionError(f"--scheduler runs the search engine, not {engine}; drop --engine")
    if isinstance(source, Cnf):
        criterion = source.criterion
        given = {
            "missing": missing,
            "epsilon": epsilon,
            "preserve": preserve,
            "tolerance": tolerance,
        }
        for option, value in (given | {"discretize": discretize}).items():
            if value not in (None, "none"):
                raise OptionError(f"--{option} needs a table, and this is a function; drop it")
    else:
        criterion = _criterion(source, preserve, epsilon, tolerance)
        if missing not in (None, source.missing):
            source = source.with_missing(missing)
    required = frozenset(_numbered(require, source.attributes, "--require"))
    forbidden = frozenset(_numbered(forbid, source.attributes, "--forbid"))
    for attribute in required & forbidden:
        raise OptionError(f"{source.attributes[attribute]!r} is in both --require and --forbid")
    selection = Selection(required, forbidden, max_size)
    run = Run(Budget(time_limit), jobs or _available_cores(), scheduler)
    return Problem(source, criterion, epsilon, tolerance, discretize, selection, engine, run)


def _criterion(
    table: Table, preserve: str | None, epsilon: float | None, tolerance: float | None
) -> str:
    if preserve is None:
        preserve = "positive" if table.decision else "indiscernibility"
    check_choice("--preserve", preserve, CRITERIA)
    if not table.decision and preserve != "indiscernibility":
        raise OptionError(f"--preserve {preserve} needs a decision; name one with --decision")
    if not table.decision and epsilon is not None:
        raise OptionError("--epsilon needs a decision; name one with --decision")
    if tolerance is not None and preserve != "positive":
        raise OptionError(f"--tolerance is defined for --preserve positive only, not {preserve}")
    return preserve


def _numbered(wanted: Names | None, names: Sequence[str], option: str) -> list[int]:
    if wanted is None:
        return []
    listed = [wanted] if isinstance(wanted, str) else wanted
    # Output writes the empty set as {}, so that is read back.
    return sorted(
        resolve_names([n for n in listed if n in names or n not in ("", "{}")], names, option)
    )


def check_share(option: str, value: float | None) -> None:
    if value is not None and not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise OptionError(f"{option} cannot be {value!r}; give a number from 0 to 1")


def check_whole(option: str, value: int | None, least: int, most: int | None = None) -> None:
    if value is not None and not (
        isinstance(value, Integral) and least <= value <= (most or value)
    ):
        bounds = f"from {least} to {most}" if most else f"of {least} or more"
        raise OptionError(f"{option} cannot be {value!r}; give a whole number {bounds}")


def _available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
