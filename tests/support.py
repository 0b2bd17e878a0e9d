"""Bridges between the oracle's plain lists and the product."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import logicreduct as lr

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
ENGINES = ("auto", "search", "pyeda", "pysat", "clingo", "highs")
COMMAND = (sys.executable, "-P", "-m", "logicreduct")


def name(attribute):
    return f"a{attribute}"


def named(sets):
    return [tuple(map(name, attributes)) for attributes in sets]


def table_of(rows, decisions, **options):
    columns = {name(a): [row[a] for row in rows] for a in range(len(rows[0]))}
    return lr.Table(columns | {"d": decisions}, decision="d", **options)


def write_random_table(path, objects, attributes, values=3, seed=0):
    """A uniform table, whose reducts are many and hard to find."""
    cells = np.random.default_rng(seed).integers(values, size=(objects, attributes + 1))
    header = ",".join([*map(name, range(attributes)), "d"])
    np.savetxt(path, cells, "%d", ",", header=header, comments="")
    return path


def run(*arguments, **options):
    """The command line, as a user runs it."""
    environment = os.environ | options.pop("env", {})
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=180,
        env=environment,
        **options,
    )
