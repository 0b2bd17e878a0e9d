"""The exact search for short clauses: branch and bound, with a Lagrangian bound at every node."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicreduct import bits
from logicreduct.bits import Masks
from logicreduct.compiled import lowest_bit
from logicreduct.engines.search.minimum.candidates import keep_harmless
from logicreduct.engines.search.minimum.lagrangian import Prices, Rows, Shares, ascend, propagate
from logicreduct.engines.search.minimum.problem import SOLUTIONS_PER_STEP, Outcome, Piece
from logicreduct.engines.search.minimum.programme import Programme
from logicreduct.engines.search.minimum.words import ONE, bit, entry, inner

_LEVELS = 64
_SWEEPS, _ROOT_SWEEPS = 30, 300


class _Stack(NamedTuple):
    """Level d is a node that owns rows `first[d]:stop[d]`, which lie above its parent's."""

    chosen: Masks
    candidates: Masks
    first: NDArray[np.int64]
    stop: NDArray[np.int64]
    rows: Rows
    prices: Prices
    shares: Shares
    scores: NDArray[np.float64]


def step(programme: Programme, piece: Piece, quota: int) -> tuple[Outcome, list[Piece]]:
    stack = _stack_of(programme, piece)
    found = np.empty((SOLUTIONS_PER_STEP, len(piece.chosen)), np.uint64)
    depth, count, limit, work = _search(programme, stack, piece.limit, found, quota)
    left = [
        Piece(stack.chosen[level], stack.candidates[level], limit, _saved(programme, stack, level))
        for level in range(depth + 1)
    ]
    return Outcome(found[:count].copy(), work), left


def root_bound(programme: Programme, root: Piece, quota: int) -> tuple[int, Piece]:
    """A cost that no solution is below, and the root with the multipliers that show it."""
    stack = _stack_of(programme, root)
    rows, chosen = stack.rows, stack.chosen[0]
    stack.stop[0] = stop = propagate(rows, chosen, stack.candidates[0], 0, stack.stop[0], 0)
    sweeps = min(_ROOT_SWEEPS, 10 + quota // len(programme.members))
    bound = max(0, ascend(rows, 0, stop, stack.prices, stack.shares[0], -1, sweeps)[0])
    shift = programme.shift
    forced = int(programme.problem.costs[bits.to_set(chosen)].sum())
    lower = forced + (-(-bound >> shift) if shift >= 0 else bound << -shift)
    return lower, root._replace(warm=_saved(programme, stack, 0))


def _stack_of(programme: Programme, piece: Piece) -> _Stack:
    width, words = len(programme.prices), len(piece.chosen)
    count, entries = len(programme.demands), len(programme.members)
    room = 3 * entries + (1 << 18)
    row_room = min(room, _LEVELS * (count + 1)) + 1
    rows = Rows(np.empty(room, np.uint32), *np.empty((5, row_room), np.int64))
    rows.members[:entries], rows.starts[: count + 1] = programme.members, programme.starts
    rows.demands[:count], rows.names[:count] = programme.demands, np.arange(count)
    stack = _Stack(
        chosen=np.empty((_LEVELS, words), np.uint64),
        candidates=np.empty((_LEVELS, words), np.uint64),
        first=np.zeros(_LEVELS, np.int64),
        stop=np.full(_LEVELS, count, np.int64),
        rows=rows,
        prices=Prices(
            programme.prices,
            np.empty(width, np.int64),
            np.empty(width, np.uint32),
            np.empty(words, np.uint64),
        ),
        shares=np.empty((_LEVELS, width)),
        scores=np.empty(width),
    )
    stack.chosen[0], stack.candidates[0] = piece.chosen, piece.candidates
    rows.multipliers[:count], stack.shares[0] = piece.warm or (0, 0)
    return stack


def _saved(programme: Programme, stack: _Stack, level: int) -> tuple[NDArray[np.int64], Shares]:
    own = slice(stack.first[level], stack.stop[level])
    multipliers = np.zeros(len(programme.demands), np.int64)
    multipliers[stack.rows.names[own]] = stack.rows.multipliers[own]
    return multipliers, stack.shares[level].copy()


@entry
def _search(
    programme: Programme, stack: _Stack, limit: int, found: Masks, quota: int
) -> tuple[int, int, int, int]:
    """Search below level 0. Return the depth, the number found, the limit and the work.

    A node gives a variable to its child and goes on without it, so the levels always partition
    what is left to do.
    """
    problem, shift = programme.problem, programme.shift
    rows, reduced = stack.rows, stack.prices.reduced
    words = stack.chosen.shape[1]
    depth, count, work = 0, 0, 0
    source = 0  # The level whose rows are read: a new child reads its parent's.
    while depth >= 0 and count < len(found):
        chosen, candidates, first = stack.chosen[depth], stack.candidates[depth], stack.first[depth]
        work += 100 + 3 * (rows.starts[stack.stop[source]] - rows.starts[stack.first[source]])
        stop = propagate(rows, chosen, candidates, stack.first[source], stack.stop[source], first)
        stack.stop[depth] = stop
        allowance, size = limit, 0
        for word in range(words):
            rest = chosen[word]
            while rest:
                allowance -= problem.costs[64 * word + lowest_bit(rest)]
                size += 1
                rest &= rest - ONE
        slack, active = -1, 0
        if (
            stop >= 0
            and allowance >= 0
            and size + (stop > first) <= problem.max_size
            and keep_harmless(problem, chosen, candidates, stack.prices.seen)
        ):
            if stop == first:
                for word in range(words):
                    found[count, word] = chosen[word]
                count += 1
                if not problem.listing:
                    limit -= allowance + 1
            else:
                goal = allowance << shift if shift >= 0 else allowance >> -shift
                sweeps = min(_SWEEPS, 2 + 8 * quota // (rows.starts[stop] - rows.starts[first]))
                bound, active, effort = ascend(
                    rows, first, stop, stack.prices, stack.shares[depth], goal, sweeps
                )
                slack, work = goal - bound, work + effort
        if slack < 0:
            source = depth = depth - 1
            continue

        source, settled = depth, False
        for index in range(active):
            variable = int(stack.prices.active[index])
            if abs(reduced[variable]) > slack and candidates[variable >> 6] & bit(variable):
                candidates[variable >> 6] ^= bit(variable)
                if reduced[variable] < 0:
                    chosen[variable >> 6] |= bit(variable)
                    settled = True
        variable = -1 if settled else _most_urgent(stack, depth, np.int64(active))
        if variable < 0:
            continue
        candidates[variable >> 6] ^= bit(variable)
        depth += 1
        for word in range(words):
            stack.chosen[depth, word] = chosen[word]
            stack.candidates[depth, word] = candidates[word]
        stack.chosen[depth, variable >> 6] |= bit(variable)
        for other in range(stack.shares.shape[1]):
            stack.shares[depth, other] = stack.shares[depth - 1, other]
        needed = 2 * rows.starts[stop] - rows.starts[first]
        if work > quota or depth + 1 == len(stack.first) or needed >= len(rows.members):
            stack.first[depth], stack.stop[depth] = first, stop  # For their multipliers.
            break
        stack.first[depth], rows.starts[stop + 1] = stop + 1, rows.starts[stop]
    return depth, count, limit, work


@inner
def _most_urgent(stack: _Stack, depth: int, active: int) -> int:
    """A dear candidate in many short rows, on which the linear programme is undecided; or -1."""
    rows, prices, scores = stack.rows, stack.prices, stack.scores
    for index in range(active):
        scores[prices.active[index]] = 0.0
    for row in range(stack.first[depth], stack.stop[depth]):
        low, high, demand = rows.starts[row], rows.starts[row + 1], rows.demands[row]
        tightness = demand / (high - low - demand)
        for index in range(low, high):
            scores[rows.members[np.uint64(index)]] += tightness
    best, top = -1, -1.0
    for index in range(active):
        variable = int(prices.active[index])
        if stack.candidates[depth, variable >> 6] & bit(variable):
            share = stack.shares[depth, variable]
            score = scores[variable] * (prices.full[variable] + 1) * (0.01 + share * (1 - share))
            if score > top:
                best, top = variable, score
    return best
