"""Rules as the two inducers see them: in codes, without names or numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from logicreduct.roughsets.separation import Codes, Flags, Indices
from logicreduct.table import DONT_CARE

Kind = Literal["certain", "possible", "approximate"]


class Span(NamedTuple):
    """An attribute's code is between `low` and `high` inclusive, and is none of the `holes`."""

    attribute: int
    low: int
    high: int
    holes: frozenset[int] = frozenset()

    def admits(self, cells: Codes) -> Flags:
        """A lost cell meets no condition, and a do-not-care cell meets all."""
        inside = (cells >= self.low) & (cells <= self.high)
        for hole in self.holes:
            inside &= cells != hole
        return np.asarray(inside | (cells == DONT_CARE))


@dataclass(frozen=True)
class Draft:
    spans: tuple[Span, ...]
    """One per attribute used, in column order."""
    decision: int
    kind: Kind
    matches: Indices
    source: int | None = None
    """The object that an exact rule comes from."""


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same conjunction, with one span per attribute."""
    found: dict[int, Span] = {}
    for span in spans:
        old = found.get(span.attribute, span)
        found[span.attribute] = Span(
            span.attribute, max(old.low, span.low), min(old.high, span.high), old.holes | span.holes
        )
    return tuple(found[attribute] for attribute in sorted(found))


def information_gain(wanted: Indices, unwanted: Indices, precision: float) -> np.ndarray:
    """FOIL's worth of conditions that keep these many objects, for a rule of that precision."""
    kept = np.maximum(wanted, 1)
    # Rounding lets the leftmost of equally good conditions win on every machine.
    return np.asarray(wanted * np.log(kept / ((kept + unwanted) * precision))).round(9)
