"""A growing set of clauses that turns away any clause that it already absorbs.

Its arrays are `clauses` (capacity, words); `lacking` (pages, 64 · words, 4), which says for each
page of 256 clauses and each attribute which clauses lack it; and `hot` (words, 32), copies of
the clauses that absorbed lately.
"""

import math

import numpy as np

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.budget import Budget
from logicreduct.compiled import kernel, lowest_bit, popcount

_PAGE, _HOT = 256, 32
_ONE = np.uint64(1)
_PAGE_READS_AT_ONCE = 1_000_000


class Store:
    """Later clauses may absorb earlier ones, until `tidy` is called.

    Past `max_clauses` it keeps only the shortest, and is no longer `complete`.
    """

    def __init__(self, universe: Masks, max_clauses: float = math.inf) -> None:
        self._universe, self._max_clauses = universe, max_clauses
        self._hot = np.empty((len(universe), _HOT), np.uint64)
        self.complete = True
        self.ceiling = 64 * len(universe)
        """The size of the longest clause that is worth offering."""
        self._clear(0)

    @property
    def clauses(self) -> Masks:
        return self._clauses[: self._count]

    def offer(self, clauses: Masks, budget: Budget) -> None:
        while len(clauses := self._offer_what_fits(clauses, budget)):
            self.tidy(budget)

    def tidy(self, budget: Budget) -> None:
        """Drop the absorbed clauses, and make room for at least as many as remain."""
        self.fill(self.clauses[np.argsort(bits.sizes(self.clauses), kind="stable")], budget)
        if self._count > self._max_clauses:
            self.fill(self.clauses[: int(self._max_clauses) // 4 + 1], budget)
            self.ceiling, self.complete = int(bits.sizes(self.clauses[-1])) - 1, False

    def fill(self, shortest_first: Masks, budget: Budget) -> None:
        """Start afresh with these clauses."""
        self._clear(len(shortest_first) + min(2 * len(shortest_first), self._max_clauses))
        self._offer_what_fits(shortest_first, budget)

    def _clear(self, capacity: float) -> None:
        words, pages = len(self._universe), int(capacity) // _PAGE + 4
        self._clauses = np.empty((pages * _PAGE, words), np.uint64)
        self._lacking = np.zeros((pages, 64 * words, 4), np.uint64)
        self._count = 0

    def _offer_what_fits(self, clauses: Masks, budget: Budget) -> Masks:
        while len(clauses) and self._count < len(self._clauses):
            budget.check()
            some = clauses[: _PAGE_READS_AT_ONCE // (len(self._lacking) * len(self._universe)) + 1]
            done, self._count = _offer(
                some, self._clauses, self._count, self._lacking, self._hot, self._universe
            )
            clauses = clauses[done:]
        return clauses


def absorbed(shortest_first: Masks, budget: Budget) -> Masks:
    store = Store(bits.union(shortest_first))
    store.fill(shortest_first, budget)
    return store.clauses


@kernel
def _offer(
    offered: Masks, clauses: Masks, count: int, lacking: Masks, hot: Masks, universe: Masks
) -> tuple[int, int]:
    """Append each clause that is not absorbed, until full. Gives the number seen, and the count."""
    words, turn = len(universe), count
    for k in range(len(offered)):
        if count and _absorbed_lately(offered, k, hot):
            continue
        place = _absorber(offered, k, lacking, count, universe)
        if place >= 0:
            turn += 1
            for word in range(words):
                hot[word, turn & _HOT - 1] = clauses[place, word]
            continue
        page, quarter, bit = count // _PAGE, count % _PAGE // 64, _ONE << np.uint64(count % 64)
        for word in range(words):
            clauses[count, word] = offered[k, word]
            for slot in range(0 if count else _HOT):
                hot[word, slot] = offered[k, word]
            absent = universe[word] & ~offered[k, word]
            while absent:
                lacking[page, 64 * word + lowest_bit(absent), quarter] |= bit
                absent &= absent - _ONE
        count += 1
        if count == len(clauses):
            return k + 1, count
    return len(offered), count


@kernel(_nrt=False)
def _absorbed_lately(offered: Masks, k: int, hot: Masks) -> bool:
    """A quick test that settles most clauses. Its first loop vectorises."""
    suspects, absent = np.uint64(0), ~offered[k, 0]
    for slot in range(_HOT):
        suspects |= np.uint64(hot[0, slot] & absent == 0) << np.uint64(slot)
    while suspects:
        slot, word = lowest_bit(suspects), 1
        while word < len(hot) and not hot[word, slot] & ~offered[k, word]:
            word += 1
        if word == len(hot):
            return True
        suspects &= suspects - _ONE
    return False


@kernel(_nrt=False)
def _absorber(offered: Masks, k: int, lacking: Masks, count: int, universe: Masks) -> int:
    """The place of a stored clause that lacks all that the offered one lacks, or -1."""
    for page in range((count + _PAGE - 1) // _PAGE):
        a = b = c = d = ~np.uint64(0)
        word = 0
        while word < len(universe) and a | b | c | d:
            absent = universe[word] & ~offered[k, word]
            while absent and a | b | c | d:
                attribute = np.uint64(64 * word + lowest_bit(absent))
                absent &= absent - _ONE
                a &= lacking[page, attribute, 0]
                b &= lacking[page, attribute, 1]
                c &= lacking[page, attribute, 2]
                d &= lacking[page, attribute, 3]
            word += 1
        if a | b:
            return page * _PAGE + (lowest_bit(a) if a else 64 + lowest_bit(b))
        if c | d:
            return page * _PAGE + (128 + lowest_bit(c) if c else 192 + lowest_bit(d))
    return -1


@kernel
def tightest_open(clauses: Masks, chosen: Masks, excluded: Masks) -> tuple[int, int]:
    """Among the clauses that miss `chosen`, the one with the fewest attributes not `excluded`.

    Gives its place, or -1, and that number.
    """
    best, fewest = -1, 64 * len(chosen) + 1
    for place in range(len(clauses)):
        hit, candidates = np.uint64(0), 0
        for word in range(len(chosen)):
            hit |= clauses[place, word] & chosen[word]
            candidates += popcount(clauses[place, word] & ~excluded[word])
        if (hit == 0) & (candidates < fewest):
            best, fewest = place, candidates
    return best, fewest
