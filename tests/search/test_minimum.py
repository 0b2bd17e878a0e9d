"""The minimum search against a twin that tries every subset."""

import random
from dataclasses import replace
from itertools import combinations

import pytest

from logicreduct import bits
from logicreduct.engines.search.minimum import find_minimum, tied_minima
from logicreduct.engines.task import Run, Task


def naive_minima(task):
    """The least cost and the solutions that have it, or None and nothing."""
    clauses = [set(clause) for clause in bits.to_sets(task.clauses)]
    used = sorted(set().union(*clauses))
    hitting = {
        chosen
        for size in range(len(used) + 1)
        for chosen in combinations(used, size)
        if all(clause.intersection(chosen) for clause in clauses)
    }
    solutions = [
        chosen
        for chosen in hitting
        if not hitting.intersection(combinations(chosen, len(chosen) - 1))
        and within_limits(task, chosen)
    ]
    least = min(map(task.cost, solutions), default=None)
    return least, sorted(chosen for chosen in solutions if task.cost(chosen) == least)


def within_limits(task, chosen):
    return len(chosen) <= (task.max_size or task.variables) and all(
        any(set(members).isdisjoint(chosen) for members in bits.to_sets(family))
        for family in task.spare
    )


def random_task(seed):
    rng = random.Random(seed)
    width = rng.choice([11, 11, 64, 200])
    used = rng.sample(range(width), rng.randint(1, 11))

    def family(count, shortest, longest):
        sizes = [min(len(used), rng.randint(shortest, longest)) for _ in range(count)]
        return bits.from_sets([rng.sample(used, size) for size in sizes], width)

    prices = rng.choice(
        [None, None, [0, 1, 2], [0], [6, 9], range(1, 100), [1, 10**16, 10**16 + 1], [0, 3, 4, 5]]
    )
    return Task(
        width,
        family(rng.choice([1, 5, 15, 30, 150]), *rng.choice([(1, 4), (2, 2), (2, 3), (4, 7)])),
        spare=tuple(family(rng.randint(1, 4), 1, 3) for _ in range(rng.choice([0, 0, 0, 1, 3]))),
        max_size=rng.choice([None, None, rng.randint(1, 7)]),
        costs=prices and tuple(rng.choice(prices) for _ in range(width)),
    )


def check(task, least, minima, run):
    best = None
    for bounds in find_minimum(task, run):
        assert least is None or bounds.lower <= least
        if bounds.best is not None:
            best = bounds.best
            assert bits.meets(task.clauses, bits.from_set(best, task.variables)).all()
            assert within_limits(task, best)
    assert (best if best is None else task.cost(best)) == least
    if least is not None:
        batches = tied_minima(replace(task, max_cost=least, min_cost=0), run)
        assert sorted(tuple(row) for batch in batches for row in batch.tolist()) == minima


@pytest.mark.parametrize("seed", range(400))
def test_small_tasks_equal_the_twin(seed):
    task = random_task(seed)
    check(task, *naive_minima(task), Run())
