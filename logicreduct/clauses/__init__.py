"""The discernibility function: built from a table, or read from a DIMACS file."""

from logicreduct.clauses.absorption import absorb
from logicreduct.clauses.building import build_clauses
from logicreduct.clauses.cnf import Cnf
from logicreduct.clauses.dimacs import read_cnf

__all__ = ["Cnf", "absorb", "build_clauses", "read_cnf"]
