"""The compiled enumerator against a naive twin."""

import random
from collections import Counter

import pytest

from logicreduct import bits
from logicreduct.engines.search.enumeration import count_solutions, list_solutions
from logicreduct.engines.task import Run, Task


def naive_solutions(clauses, spare=(), max_size=None):
    """Berge's multiplication, one clause at a time."""
    found = {frozenset()}
    for clause in map(frozenset, clauses):
        hitting = {s for s in found if s & clause}
        grown = {s | {v} for s in found - hitting for v in clause}
        found = hitting | {
            s
            for s in grown
            if len(s) <= (max_size or len(s)) and not any(other <= s for other in hitting)
        }
    return sorted(
        sorted(s) for s in found if all(any(map(s.isdisjoint, family)) for family in spare)
    )


def check(variables, clauses, spare=(), max_size=None, jobs=1):
    expected = naive_solutions(clauses, spare, max_size)
    families = tuple(bits.from_sets(family, variables) for family in spare)
    task = Task(variables, bits.from_sets(clauses, variables), families, max_size)
    listed = [row for batch in list_solutions(task, Run(jobs=jobs)) for row in batch.tolist()]
    assert sorted(listed) == expected
    *_, tally = count_solutions(task, Run(jobs=jobs))
    assert {size: n for size, n in enumerate(tally.by_size) if n} == Counter(map(len, expected))
    holding = Counter(v for members in expected for v in members)
    assert list(tally.by_variable) == [holding[v] for v in range(variables)]


def random_family(rng, pool, count, longest):
    return [rng.sample(pool, rng.randint(1, min(longest, len(pool)))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(60))
def test_random_tasks(seed):
    rng = random.Random(seed)
    variables = rng.choice([5, 12, 64, 65, 300])
    pool = rng.sample(range(variables), min(variables, 14))
    clauses = random_family(rng, pool, rng.randint(1, 20), 8)
    spare = [random_family(rng, pool, rng.randint(1, 4), 3) for _ in range(rng.choice([0, 1, 2]))]
    check(variables, clauses, spare, rng.choice([None, None, 1, 3, 5]), jobs=1 + seed % 2)
