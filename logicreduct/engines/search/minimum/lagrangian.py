"""The open rows of a node, and the lower bound that multipliers on them give.

For any multipliers u >= 0, let a variable's reduced price be its price less the u of its rows.
No solution costs less than the sum of u times demand plus all negative reduced prices, and to
take or leave a variable against the sign of its reduced price adds that much more.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicreduct.bits import Masks
from logicreduct.engines.search.minimum.words import NONE, ONE, bit, entry

_HUGE = 1 << 62


class Rows(NamedTuple):
    """Row r holds `members[starts[r] : starts[r + 1]]`. A node owns a range of rows."""

    members: NDArray[np.uint32]
    starts: NDArray[np.int64]
    demands: NDArray[np.int64]
    multipliers: NDArray[np.int64]
    names: NDArray[np.int64]
    """Which row of the programme each came from."""


@entry
def propagate(rows: Rows, chosen: Masks, candidates: Masks, first: int, stop: int, to: int) -> int:
    """Rewrite rows `first:stop` from row `to` on, as what is still asked of the candidates.

    Variables that a row cannot do without are chosen, so each row is left with more members than
    it demands. Return where the rows stop, or -1 if one cannot be met. `starts[to]` is set.
    """
    members, starts = rows.members, rows.starts
    forced = True
    while forced:
        forced = False
        kept, end, high = to, np.uint64(starts[to]), starts[first]
        for row in range(first, stop):
            low, high = high, starts[row + 1]
            begin, met = end, NONE
            for index in range(low, high):
                members[end] = member = members[np.uint64(index)]
                word, place = np.uint64(member >> 6), np.uint64(member & 63)
                end += candidates[word] >> place & ONE
                met += chosen[word] >> place & ONE
            demand, size = rows.demands[row] - np.int64(met), np.int64(end - begin)
            if size < demand:
                return -1
            if size > demand > 0:
                rows.names[kept], rows.demands[kept] = rows.names[row], demand
                rows.multipliers[kept] = rows.multipliers[row]
                kept += 1
                starts[kept] = end
                continue
            end = begin
            if demand > 0:
                forced = True
                for index in range(size):
                    variable = np.int64(members[begin + np.uint64(index)])
                    chosen[variable >> 6] |= bit(variable)
                    candidates[variable >> 6] &= ~bit(variable)
        first, stop = to, kept
    return stop


class Prices(NamedTuple):
    full: NDArray[np.int64]
    """Ascending."""
    reduced: NDArray[np.int64]
    active: NDArray[np.uint32]
    """Begins with the variables of the rows. Only their reduced prices mean anything."""
    seen: Masks


@entry
def ascend(
    rows: Rows, first: int, stop: int, prices: Prices, goal: int, patience: int, sweeps: int
) -> tuple[int, int, int]:
    """Improve the multipliers of rows `first:stop`, one at a time (after Wedelin, 1995).

    Stop when the bound passes `goal`, or would need over `patience` more sweeps at the last one's
    rate. Return the bound, the number of active variables and the work.
    """
    members, starts, reduced, seen = rows.members, rows.starts, prices.reduced, prices.seen
    for word in range(len(seen)):
        seen[word] = NONE
    active = 0
    for row in range(first, stop):
        multiplier = rows.multipliers[row]
        for index in range(starts[row], starts[row + 1]):
            member = members[np.uint64(index)]
            variable = np.int64(member)
            if not seen[variable >> 6] & bit(variable):
                seen[variable >> 6] |= bit(variable)
                reduced[member] = prices.full[member]
                prices.active[active] = member
                active += 1
            reduced[member] -= multiplier

    bound, work = -_HUGE, 0
    for _ in range(sweeps):
        previous, bound = bound, 0
        for row in range(first, stop):
            # The best multiplier puts zero between the two least reduced prices or, where all
            # but one member is demanded, the two greatest. Overshooting it converges faster.
            flip = -1 if rows.demands[row] > 1 else 0
            least = second = _HUGE
            for index in range(starts[row], starts[row + 1]):
                key = reduced[members[np.uint64(index)]] ^ flip
                second = min(second, max(least, key))
                least = min(least, key)
            twice = (least ^ flip) + (second ^ flip)
            old = rows.multipliers[row]
            new = min(max(0, old + twice - (twice >> 3)), prices.full[-1])
            rows.multipliers[row] = new
            bound += new * rows.demands[row]
            if new != old:
                for index in range(starts[row], starts[row + 1]):
                    reduced[members[np.uint64(index)]] -= new - old
        for index in range(active):
            bound += min(0, reduced[prices.active[index]])
        work += starts[stop] - starts[first] + 10 * (stop - first)
        if bound > goal or abs(bound - previous) < (goal - bound) // patience:
            break
    return bound, active, work
