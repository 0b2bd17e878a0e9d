"""The decision for one new row, and how it was reached."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicreduct.roughsets.separation import Flags, Indices

Basis = Literal["rules", "partial", "objects", "granules", "majority"]


class Prediction(NamedTuple):
    decision: str
    certainty: float
    """The decision's share of the evidence, from 0 to 1."""
    matched: bool
    """A rule fired or, for the granular method, a training object agrees with the row."""
    tied: bool
    """Another decision did as well, and the more frequent class was taken."""
    basis: Basis
    """The rules that fired, rules that nearly did, the objects that agree with the row, coarser
    granules, or nothing but the sizes of the classes."""
    rules: tuple[int, ...] = ()
    """The rules that fired, numbered from 1."""
    closest: tuple[int, ...] = ()
    """The rules that voted in their place, if none did."""


def leaders(shares: NDArray[np.float64]) -> Flags:
    """Along the last axis, the largest shares, rounding errors aside."""
    return np.asarray(shares >= shares.max(axis=-1, keepdims=True) - 1e-12)


def winners(shares: NDArray[np.float64], class_sizes: Indices) -> tuple[Indices, Flags]:
    """Along the last axis: the largest class among the leaders, and whether there are several."""
    leading = leaders(shares)
    return np.argmax(leading * class_sizes, axis=-1), leading.sum(axis=-1) > 1
