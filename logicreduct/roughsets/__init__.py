"""Rough-set notions on a table: similarity, approximations, and the pairs to keep separated."""

from logicreduct.roughsets.conflicts import Conflicts
from logicreduct.roughsets.criteria import CRITERIA, conflicts_of
from logicreduct.roughsets.pairs import Pairs
from logicreduct.roughsets.partition import partition
from logicreduct.roughsets.separation import clauses_between, separates
from logicreduct.roughsets.similarity import APPROXIMATIONS, Similarity, certain, vague

__all__ = [
    "APPROXIMATIONS",
    "CRITERIA",
    "Conflicts",
    "Pairs",
    "Similarity",
    "certain",
    "clauses_between",
    "conflicts_of",
    "partition",
    "separates",
    "vague",
]
