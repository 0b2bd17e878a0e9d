"""The papers' heuristics: a true reduct quickly, with no matrix and no promise that it is small."""

from logicreduct.heuristics.query import heuristic

__all__ = ["heuristic"]
