"""One attribute: a code for each object, and the value that each code stands for."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

LOST = -1
"""The code of a cell whose value existed and was lost (`?`)."""
DONT_CARE = -2
"""The code of a cell that could hold any value (`*`)."""

Codes = NDArray[np.signedinteger[Any]]


def code_type(size: int) -> type[np.signedinteger[Any]]:
    return np.int8 if size < 1 << 7 else np.int16 if size < 1 << 15 else np.int32


class Values:
    """The distinct values of a column. There may be millions, so they are listed on demand."""

    def __init__(
        self,
        size: int,
        texts: Callable[[], Sequence[str]],
        numbers: Callable[[], Sequence[Decimal]] | None = None,
        fractional: bool = False,
    ) -> None:
        self.size, self.fractional = size, fractional
        self.numeric = numbers is not None
        self.with_gaps = True
        """False if no cell of the column is missing, which saves counting them."""
        self._texts, self._numbers = texts, numbers

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(self._texts())

    @cached_property
    def numbers(self) -> tuple[Decimal, ...] | None:
        return tuple(self._numbers()) if self._numbers else None


class Column:
    """An attribute as it was marked, before any `--missing` rule.

    `codes` holds an index into `values` for each object, or LOST, or DONT_CARE. In a column of
    numbers, the codes ascend with `numbers`.

    >>> Column("size", [1, LOST, 0], ["small", "large"]).codes.tolist()
    [1, -1, 0]
    """

    __slots__ = ("codes", "distinct", "name")

    def __init__(
        self,
        name: str,
        codes: Codes | Sequence[int],
        values: Sequence[str] | Values,
        numbers: Sequence[Decimal] | None = None,
    ) -> None:
        if not isinstance(values, Values):
            values = Values(
                len(values),
                partial(tuple, values),
                None if numbers is None else partial(tuple, numbers),
                any(number != number.to_integral_value() for number in numbers or ()),
            )
        self.name, self.distinct = name, values
        # Two codes are spare, for `--missing value`.
        self.codes: Codes = np.asarray(codes, code_type(values.size + 2))

    @property
    def values(self) -> tuple[str, ...]:
        """The text that shows each code."""
        return self.distinct.texts

    @property
    def numbers(self) -> tuple[Decimal, ...] | None:
        """The exact number of each code, or None in a column of text."""
        return self.distinct.numbers

    def __repr__(self) -> str:
        kind = "numbers" if self.distinct.numeric else "values"
        return f"<Column {self.name!r}: {self.distinct.size:,} {kind}>"
