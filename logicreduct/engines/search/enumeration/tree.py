"""MMCS on a stack of nodes."""

from typing import Any

import numpy as np

from logicreduct.compiled import kernel, lowest_bit, popcount


@kernel
def _choose(clauses: Any, rows: Any, owners: Any, variable: int, group: int) -> Any:
    kept_rows, kept_owners, kept = np.empty_like(rows), np.empty_like(owners), 0
    for i in range(len(rows)):
        hit = np.int64(clauses[rows[i], variable >> 6]) >> (variable & 63) & 1
        kept_rows[kept], kept_owners[kept] = rows[i], group if hit else owners[i]
        kept += not hit or owners[i] == 0
    return kept_rows[:kept], kept_owners[:kept]


@kernel
def walk(
    clauses: Any, owners: Any, groups: int, limit: int, listing: bool, chosen: Any, free: Any
) -> Any:
    words = clauses.shape[1]
    by_size, by_variable = np.zeros(limit + 1, np.int64), np.zeros(64 * words, np.int64)
    members, sizes = [np.int32(0)][:0], [0][:0]
    rows = np.arange(len(clauses))
    for depth in range(len(chosen)):
        rows, owners = _choose(clauses, rows, owners, np.int64(chosen[depth]), groups + depth)
    stack = [(chosen, free.copy(), rows, owners)]
    work = 0
    while stack and work < 5_000_000:
        chosen, free, rows, owners = stack.pop()
        depth = len(chosen)
        work += len(rows) * words + 100
        common = np.full((groups + depth, words), ~np.uint64(0))
        branch, fewest = 0, 1 << 30
        for i in range(len(rows)):
            size = 0
            for w in range(words):
                common[owners[i], w] &= clauses[rows[i], w]
                size += popcount(clauses[rows[i], w] & free[w])
            if owners[i] == 0 and size < fewest:
                branch, fewest = rows[i], size
        variable = -1
        for w in range(words):
            for group in range(1, groups + depth):
                free[w] &= ~common[group, w]
            last = free[w] & common[0, w]
            free[w] ^= last
            while last:
                member = 64 * w + lowest_bit(last)
                last &= last - np.uint64(1)
                by_size[depth + 1] += 1
                by_variable[member] += 1
                for other in chosen:
                    by_variable[other] += 1
                    if listing:
                        members.append(other)
                if listing:
                    members.append(np.int32(member))
                    sizes.append(depth + 1)
                work += depth + 1
            if free[w] & clauses[branch, w]:
                variable = 64 * w + lowest_bit(free[w] & clauses[branch, w])
        if variable >= 0 and depth + 1 < limit:
            free[variable >> 6] ^= np.uint64(1) << np.uint64(variable & 63)
            stack.append((chosen, free.copy(), rows, owners))
            rows, owners = _choose(clauses, rows, owners, variable, groups + depth)
            stack.append((np.append(chosen, np.int32(variable)), free, rows, owners))
    left = [(node[0], node[1]) for node in stack]
    return by_size, by_variable, (np.array(members), np.array(sizes)), left
