"""A growing set of clauses that turns away any clause that it already absorbs."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.budget import Budget
from logicreduct.compiled import kernel, lowest_bit

PAGE = 256
HOT = 32
COUNT, WORK = 0, 1
WORK_PER_CALL = 10_000_000

ONE = np.uint64(1)


class Shelf(NamedTuple):
    """The arrays of a store, as kernels see them."""

    clauses: Masks
    """(capacity, words), of which the first `state[COUNT]` are in use."""
    lacking: Masks
    """(pages, 64 · words, 4): for each page of clauses and attribute, which clauses lack it."""
    hot: Masks
    """(words, HOT): copies of clauses that absorbed lately. Unset while the store is empty."""
    universe: Masks
    """(words,): the attributes that a clause can hold."""
    state: NDArray[np.int64]
    """COUNT, and the WORK done in this call, in units of a nanosecond or two."""


@kernel(inline="always")
def _absorber(shelf: Shelf, clause: Masks) -> int:
    """The place of a stored subset of `clause`, which is one that lacks all that it lacks, or -1."""
    lacking, universe, count = shelf.lacking, shelf.universe, shelf.state[COUNT]
    for page in range((count + PAGE - 1) // PAGE):
        a = b = c = d = ~np.uint64(0)
        for word in range(len(clause)):
            absent = universe[word] & ~clause[word]
            while absent and a | b | c | d:
                attribute = np.uint64(64 * word + lowest_bit(absent))
                absent &= absent - ONE
                a &= lacking[page, attribute, 0]
                b &= lacking[page, attribute, 1]
                c &= lacking[page, attribute, 2]
                d &= lacking[page, attribute, 3]
            if not a | b | c | d:
                break
        else:
            shelf.state[WORK] += 8 * page
            return page * PAGE + _first_of_four(a, b, c, d)
    shelf.state[WORK] += count // 32
    return -1


@kernel
def _first_of_four(a: int, b: int, c: int, d: int) -> int:
    if a | b:
        return lowest_bit(a) if a else 64 + lowest_bit(b)
    return 128 + lowest_bit(c) if c else 192 + lowest_bit(d)


@kernel(inline="always")
def absorbed_lately(hot: Masks, clause: Masks) -> bool:
    """A quick test that settles most clauses. Its first loop vectorises."""
    suspects = np.uint64(0)
    for slot in range(HOT):
        suspects |= np.uint64(hot[0, slot] & ~clause[0] == 0) << np.uint64(slot)
    while suspects:
        slot, word = lowest_bit(suspects), 1
        while word < len(clause) and not hot[word, slot] & ~clause[word]:
            word += 1
        if word == len(clause):
            return True
        suspects &= suspects - ONE
    return False


@kernel
def offer(shelf: Shelf, clause: Masks) -> None:
    """Store a clause unless it is absorbed. There must be room for it."""
    clauses, hot, state = shelf.clauses, shelf.hot, shelf.state
    words = len(clause)
    state[WORK] += 8 * words
    place = _absorber(shelf, clause)
    if place >= 0:
        slot = (state[WORK] >> 3) % HOT
        for word in range(words):
            hot[word, slot] = clauses[place, word]
        return
    place = state[COUNT]
    state[COUNT] += 1
    page, quarter, bit = place // PAGE, place % PAGE // 64, ONE << np.uint64(place % 64)
    for word in range(words):
        clauses[place, word] = clause[word]
        for slot in range(0 if place else HOT):
            hot[word, slot] = clause[word]
        absent = shelf.universe[word] & ~clause[word]
        while absent:
            shelf.lacking[page, 64 * word + lowest_bit(absent), quarter] |= bit
            absent &= absent - ONE


@kernel
def _offer_from(shelf: Shelf, clauses: Masks, start: int) -> int:
    shelf.state[WORK] = 0
    while start < len(clauses) and shelf.state[WORK] < WORK_PER_CALL:
        offer(shelf, clauses[start])
        start += 1
    return start


class Store:
    """Later clauses may absorb earlier ones, until `tidy` is called.

    Past `max_clauses` it keeps only the shortest, and is no longer `complete`.
    """

    def __init__(self, universe: Masks, max_clauses: float = math.inf) -> None:
        self._universe, self._max_clauses = universe, max_clauses
        self.complete = True
        self.ceiling = 64 * len(universe)
        """The size of the longest clause that is worth offering."""
        self.fill(np.empty((0, len(universe)), np.uint64), Budget())

    @property
    def clauses(self) -> Masks:
        return self.shelf.clauses[: self.shelf.state[COUNT]]

    def tidy(self, budget: Budget) -> None:
        """Drop the absorbed clauses, and make room for at least as many as remain."""
        self.fill(self.clauses[np.argsort(bits.sizes(self.clauses), kind="stable")], budget)
        if len(self.clauses) > self._max_clauses:
            self.fill(self.clauses[: int(self._max_clauses) // 4 + 1], budget)
            self.ceiling, self.complete = int(bits.sizes(self.clauses[-1])) - 1, False

    def fill(self, shortest_first: Masks, budget: Budget) -> None:
        """Start afresh with these clauses."""
        words, pages = len(self._universe), 2 * len(shortest_first) // PAGE + 4
        shelf = Shelf(
            np.empty((pages * PAGE, words), np.uint64),
            np.zeros((pages, 64 * words, 4), np.uint64),
            np.empty((words, HOT), np.uint64),
            self._universe,
            np.zeros(2, np.int64),
        )
        done = 0
        while done < len(shortest_first):
            budget.check()
            done = _offer_from(shelf, shortest_first, done)
        self.shelf = shelf


def absorbed(shortest_first: Masks, budget: Budget) -> Masks:
    store = Store(bits.union(shortest_first))
    store.fill(shortest_first, budget)
    return store.clauses
