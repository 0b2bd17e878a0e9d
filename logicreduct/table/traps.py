"""Tables whose reducts are right and yet useless, each with its remedy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from logicreduct.readers.wording import listed
from logicreduct.table.column import Column

_FEWEST_OBJECTS = 4
_FEW_VALUES = 10
_FEW_INTEGERS = 50


def find_traps(
    columns: Sequence[Column], decision: Sequence[str], classes: NDArray[np.int32]
) -> list[str]:
    objects = len(classes)
    if objects < _FEWEST_OBJECTS:
        return []
    labels, measurements, identifying = [], [], []
    for column in columns:
        unique = _identifies(column)
        if _is_measured(column, objects) and not (unique and _counts_rows(column)):
            (identifying if unique else measurements).append(column.name)
        elif unique:
            labels.append(column.name)
    traps = []
    if labels:
        traps.append(
            f"{_subject(labels, 'differs', 'each differ')} in every row, and so alone tells all "
            "objects apart; if it is a label, give it to --id or --ignore"
        )
    if identifying or measurements:
        whole = all(not c.distinct.fractional for c in columns if c.name in identifying[:1])
        traps.append(
            f"{_subject(identifying + measurements, 'holds', 'hold')} raw measurements, where the "
            "least difference tells objects apart and makes reducts too small to generalise; "
            "give --discretize auto"
            + (
                f", or --id if {listed(identifying[:1])} is a label"
                if identifying and whole
                else ""
            )
        )
    kinds = int(np.count_nonzero(np.bincount(classes)))
    if decision and (kinds >= 0.8 * objects or kinds > max(_FEW_VALUES, objects / 2)):
        traps.append(
            f"the decision {listed(decision)} has {kinds:,} values in {objects:,} rows, so nearly "
            "every object is a class of its own; choose another --decision, or group its values"
        )
    return traps


def _subject(names: list[str], one: str, several: str) -> str:
    return (
        f"column {listed(names)} {one}" if len(names) == 1 else f"columns {listed(names)} {several}"
    )


def _identifies(column: Column) -> bool:
    codes = column.codes
    return bool(
        column.distinct.size >= len(codes) and codes.min() >= 0 and np.bincount(codes).max() == 1
    )


def _is_measured(column: Column, objects: int) -> bool:
    values = column.distinct
    if values.fractional:
        return values.size > _FEW_VALUES or values.size >= objects
    many = values.size > max(_FEW_VALUES, min(_FEW_INTEGERS, objects / 2))
    return values.numeric and (many or values.size >= objects)


def _counts_rows(column: Column) -> bool:
    """Whole numbers with hardly a gap between them."""
    if column.distinct.fractional:
        return False
    numbers = column.numbers or ()
    return float(numbers[-1]) - float(numbers[0]) < 1.25 * len(numbers)
