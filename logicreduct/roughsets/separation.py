"""When an attribute tells one object from another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.table import DONT_CARE, LOST, Table
from logicreduct.table.column import Codes

Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def separates(x: Codes, y: Codes) -> Flags:
    """Cell by cell: x's is a value, y's is not do-not-care, and they differ.

    A lost cell of y differs from every value, so the relation is directed.
    """
    return np.asarray((x != y) & (x >= 0) & (y != DONT_CARE))


def clauses_between(table: Table, sources: Indices, targets: Indices) -> Masks:
    """The attributes that separate each source from each target; the two broadcast together."""
    x, y = _padded_rows(table, sources), _padded_rows(table, targets)
    flags = separates(x, y)
    words = np.packbits(flags.reshape(-1), bitorder="little").view(np.uint64)
    return words.reshape(*flags.shape[:-1], flags.shape[-1] // 64)


def _padded_rows(table: Table, objects: Indices) -> Codes:
    """Rows filled up to whole words, which NumPy packs many times faster."""
    width = len(table.attributes)
    rows = np.full((*np.shape(objects), 64 * bits.words_for(width)), LOST, table.codes.dtype)
    rows[..., :width] = table.codes.T[objects]
    return rows
