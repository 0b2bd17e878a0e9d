"""Add attributes one at a time: by Johnson's rule, by dependency, by entropy, or in order."""

from collections.abc import Iterator, Sequence

import numpy as np

from logicreduct.heuristics.goal import Goal, Step
from logicreduct.heuristics.scores import (
    Scorer,
    Scores,
    conflicting_pairs,
    entropy_bits,
    uncertain_objects,
)
from logicreduct.roughsets import Pairs
from logicreduct.roughsets.pairs import SOURCE

MEASURES = {"johnson": conflicting_pairs, "dependency": uncertain_objects, "entropy": entropy_bits}

_CANDIDATES_TRACED = 40


def add_in_order(goal: Goal) -> list[int]:
    """The first half of Nguyễn's add-delete. Reversed, so that pruning starts from the left."""
    conflicts = goal.problem.conflicts
    chosen: list[int] = []
    left = conflicts.pairs
    while not goal.reached(chosen, left):
        chosen.append(goal.allowed[len(chosen)])
        left = conflicts.left_by(chosen[-1:], left)
        goal.record(Step("add", goal.problem.named(chosen[-1:])))
    return chosen[::-1]


def grow(goal: Goal, method: str, start: Sequence[int], all_ties: bool) -> Iterator[list[int]]:
    """Add the best attribute until the goal is reached (Trần; Chen, 2005).

    A tie goes to the leftmost column; with `all_ties`, every tied one is followed in turn.
    """
    conflicts = goal.problem.conflicts
    visited: set[frozenset[int]] = set()
    unknown = np.full(conflicts.width, np.inf)
    stack: list[tuple[list[int], Sequence[int], Pairs, Scores, Step | None]]
    stack = [([], start, conflicts.pairs, unknown, None)]
    while stack:
        earlier, added, left, gains, step = stack.pop()
        chosen = [*earlier, *added]
        if frozenset(chosen) in visited:
            continue
        visited.add(frozenset(chosen))
        if step:
            goal.record(step)
        goal.problem.run.budget.check()
        left = conflicts.left_by(added, left)
        if goal.reached(chosen, left):
            yield chosen
            continue
        gains = gains.copy()
        steps = _best_steps(goal, method, chosen, left, gains)
        for attribute, step in steps[::-1] if all_ties else steps[:1]:
            stack.append((chosen, [attribute], left, gains, step))


def _best_steps(
    goal: Goal, method: str, chosen: list[int], left: Pairs, gains: Scores
) -> list[tuple[int, Step]]:
    """The tied best attributes. `gains` bounds the pairs that each can separate, and is updated."""
    problem = goal.problem
    scorer, measure = Scorer(problem.table, left), MEASURES[method]
    candidates = np.setdiff1d(goal.allowed, chosen)
    scores, now = np.full(len(gains), np.inf), scorer.now(measure)
    # An attribute separates no more pairs than it did earlier, so most need no second look.
    lazy = method == "johnson" and not (problem.table.codes < 0).any()
    if lazy:
        candidates = candidates[np.argsort(-gains[candidates], kind="stable")]
    done = 0
    for some, found in scorer.after(candidates, measure):
        problem.run.budget.check()
        scores[some], gains[some], done = found, now - found, done + len(some)
        if lazy and gains[candidates[done : done + 1]].max(initial=0) < now - scores.min():
            break
    tied = np.flatnonzero(scores == scores.min())
    if method != "johnson" and scores.min() >= now:
        plateau = np.concatenate([found for _, found in scorer.after(tied, conflicting_pairs)])
        tied = tied[plateau == plateau.min()]

    shown = _in_usual_units(goal, method, scores, left)
    rivals = None
    if len(candidates) <= _CANDIDATES_TRACED:
        rivals = {problem.names[a]: float(shown[a]) for a in np.flatnonzero(np.isfinite(scores))}
    return [(a, Step("add", (problem.names[a],), float(shown[a]), rivals)) for a in tied.tolist()]


def _in_usual_units(goal: Goal, method: str, scores: Scores, left: Pairs) -> Scores:
    objects, pairs = goal.problem.table.objects, goal.problem.conflicts.pairs
    if method == "dependency":
        # The objects of mixed blocks are uncertain, as are those that were never certain.
        never = objects - len(np.unique(pairs.objects[pairs.having(SOURCE)]))
        return np.maximum(
            0, 1 - (scores + never - np.count_nonzero(~left.having(SOURCE))) / objects
        )
    return scores / objects if method == "entropy" else scores
