"""One object against all others at once. Sets of objects are integers, with object x at bit x."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from logicreduct.engines.concept.task import ConceptTask
from logicreduct.roughsets.separation import Flags, separates
from logicreduct.table import DONT_CARE, LOST

_CACHED_BITS = 1 << 29


class Pair(NamedTuple):
    source: int
    target: int
    clause: tuple[int, ...]
    """The attributes that separate the source from the target."""


def as_set(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def last(objects: int) -> int:
    return objects.bit_length() - 1


def each(objects: int) -> Iterator[int]:
    while objects:
        yield (x := last(objects))
        objects ^= 1 << x


class Relation:
    """Which attributes separate which objects. A *view* holds a set of objects per attribute."""

    def __init__(self, task: ConceptTask) -> None:
        self._codes = task.codes
        self._vague = task.vague
        self._classes = task.classes
        self._all_vague = as_set(task.vague)
        self.everyone = (1 << len(task.classes)) - 1
        cached = lru_cache(_CACHED_BITS // max(len(task.classes), 1024))
        self._from = cached(lambda a, code: as_set(separates(np.array(code), task.codes[a])))
        self._to = cached(lambda a, code: as_set(separates(task.codes[a], np.array(code))))
        self._class = cached(lambda label: as_set(task.classes == label))

    def view_from(self, x: int) -> list[int]:
        """The objects that each attribute separates x from."""
        return [self._from(a, code) for a, code in enumerate(self._codes[:, x].tolist())]

    def view_to(self, y: int) -> list[int]:
        """The objects that each attribute separates from y."""
        return [self._to(a, code) for a, code in enumerate(self._codes[:, y].tolist())]

    def better_informed(self, y: int) -> int:
        """The objects that have a value where y has `*`."""
        stars = np.flatnonzero(self._codes[:, y] == DONT_CARE).tolist()
        return reduce(or_, (self._to(a, LOST) for a in stars), 0)

    def classmates(self, x: int) -> int:
        return self._class(int(self._classes[x]))

    def excusable(self, x: int) -> int:
        """The objects that leave x's characteristic sets if no attribute separates x from them."""
        return 0 if self._vague[x] else self._all_vague & ~self.classmates(x)

    def pair(self, x: int, y: int) -> Pair:
        separating = separates(self._codes[:, x], self._codes[:, y])
        return Pair(x, y, tuple(np.flatnonzero(separating).tolist()))


def unabsorbed(objects: int, view: Sequence[int], pairs: Iterable[Pair]) -> int:
    """Drop the objects whose clause, in this view, holds that of one of `pairs`."""
    for pair in pairs:
        if not objects:
            break
        absorbed = objects
        for attribute in pair.clause:
            absorbed &= view[attribute]
            if not absorbed:
                break
        else:
            objects ^= absorbed
    return objects


def nearest(objects: int, view: Sequence[int]) -> Iterator[int]:
    """One object for each minimal clause in this view."""
    while objects:
        near, absorbed = objects, objects
        for separated in view:
            if closer := near & ~separated:
                near = closer
            else:
                absorbed &= separated
        yield last(near)
        objects ^= absorbed


class Absorbed:
    """A growing list of pairs, shortest clause first, in which no clause holds another."""

    def __init__(self, attributes: int) -> None:
        self.pairs: list[Pair] = []
        self._ever: list[Pair] = []
        self._alive = 0
        self._holding = [0] * attributes
        """A view of `_ever`: the places whose clause holds each attribute."""

    def extend(self, pairs: list[Pair]) -> None:
        """Add pairs that no earlier one absorbs."""
        if not pairs:
            return
        self._alive = unabsorbed(self._alive, self._holding, pairs)
        for pair in pairs:
            place = 1 << len(self._ever)
            self._ever.append(pair)
            self._alive |= place
            for attribute in pair.clause:
                self._holding[attribute] |= place
        alive = (self._ever[place] for place in each(self._alive))
        self.pairs = sorted(alive, key=lambda pair: len(pair.clause))
