"""Inputs that the benchmarks make: seeded, and written to a scratch folder."""

import csv
import gzip
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import logicreduct as lr


def text_rows(table: Path) -> list[list[str]]:
    with (gzip.open if table.suffix == ".gz" else open)(table, "rt", newline="") as file:
        return list(csv.reader(file))


def _write(path: Path, rows: list) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return path


def stem(path: Path) -> str:
    return path.name.split(".")[0]


def without_duplicates(table: Path, scratch: Path) -> Path:
    """Desbordante finds no key in a table with a repeated row, so both sides get this file."""
    rows = dict.fromkeys(map(tuple, text_rows(table)))
    return _write(scratch / f"{stem(table)}-distinct.csv", list(rows))


def function_as_table(cnf: Path, scratch: Path) -> Path:
    """A row of zeros, and for clause i a row with i in its columns. Its keys are the reducts."""
    lines = [line.split() for line in cnf.read_text().splitlines() if line[:1] not in ("c", "")]
    width = int(lines[0][2])
    cells = np.zeros((len(lines), width), np.int64)
    for number, literals in enumerate(lines[1:], 1):
        cells[number, [int(literal) - 1 for literal in literals[:-1]]] = number
    header = [f"x{variable + 1}" for variable in range(width)]
    return _write(scratch / f"{stem(cnf)}-as-table.csv", [header, *cells.tolist()])


def resampled(table: Path, objects: int, scratch: Path, columns: int = 50) -> Path:
    """Rows drawn from a table, with 30% of the cells redrawn from their column.

    Columns from its middle are repeated, with their own redrawing, to make up the number.
    """
    header, *rows = text_rows(table)
    rng = np.random.default_rng(0)
    drawn = rng.integers(len(rows), size=objects)
    extra = list(range(len(header) // 4, len(header)))[: columns - len(header)]
    arrays = {}
    for place, source in enumerate([*range(len(header) - 1), *extra, len(header) - 1]):
        picks = np.where(rng.random(objects) < 0.3, rng.integers(len(rows), size=objects), drawn)
        name = header[source] + "_again" * (len(header) - 1 <= place < columns - 1)
        arrays[name] = pa.array([row[source] for row in rows]).take(picks)
    path = scratch / f"resampled-{objects}.csv"
    with path.open("wb") as file:
        file.write(",".join(arrays).encode() + b"\n")
        options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
        pyarrow.csv.write_csv(pa.table(arrays), file, options)
    return path


def generated_functions(scratch: Path) -> list[Path]:
    """Functions of 40 to 300 variables that no code was tuned on."""
    rng = np.random.default_rng(2027)
    functions = {}
    for objects, attributes, values in [
        (90, 40, 3),
        (40, 65, 3),
        (30, 100, 4),
        (30, 150, 6),
        (26, 300, 12),
    ]:
        cells = rng.integers(values, size=(attributes, objects))
        columns = {f"a{a}": column for a, column in enumerate(cells)}
        table = lr.Table(columns | {"d": rng.integers(2, size=objects)})
        functions[f"table-{objects}x{attributes}"] = lr.discernibility(table)
    for variables, clauses, density in [(70, 25, 0.1), (128, 400, 0.7), (200, 2000, 0.9)]:
        flags = rng.random((clauses, variables)) < density
        names = np.array([f"x{v}" for v in range(variables)])
        rows = [names[row].tolist() for row in flags if row.any()]
        functions[f"random-{clauses}x{variables}"] = lr.Cnf.of(rows, names.tolist())
    for name, function in functions.items():
        lr.export(function, to="dimacs", output=scratch / f"{name}.cnf")
    return [scratch / f"{name}.cnf" for name in functions]
