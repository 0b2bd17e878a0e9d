"""Whatever happens to a file, reading it gives a sound table or one of our own errors."""

import gzip
import io
import random
import zipfile

import pytest
from fixtures.samples import CSV, FILES, FOLDER, ROWS, ods, saved, xlsx

from logicreduct.errors import LogicReductError
from logicreduct.table import read_costs, read_table

PIECES = [
    *(bytes([byte]) for byte in b",;|\t \n\r\"'\\{}[]<>%!@*?-:#\x00\xff"),
    *(b"", b"1e999999", b"9" * 30, b"1,000", b"\xc3\xa9", b"-1", b"@data\n", b"inf", b"\xc2\x85"),
]


def mutate(data, chance):
    for _ in range(chance.choice([1, 1, 2, 5])):
        at = chance.randrange(len(data) + 1)
        lines = data.splitlines(keepends=True) or [b""]
        line = chance.randrange(len(lines))
        data = chance.choices(
            [
                data[:at] + chance.choice(PIECES) + data[at + chance.choice([0, 1, 4]) :],
                data[:at] + chance.randbytes(1) + data[at + 1 :],
                data[:at],
                b"".join(lines[:line] + lines[line + 1 :]),
                b"".join([*lines[:line], chance.choice(lines), *lines[line:]]),
            ],
            [6, 1, 1, 1, 1],
        )[0]
    return data


def mutate_member(data, chance):
    """Damage the XML inside a workbook, where the archive's checksums do not notice."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            is_sheet = name.endswith(("sheet1.xml", "content.xml"))
            new.writestr(name, mutate(old.read(name), chance) if is_sheet else old.read(name))
    return stream.getvalue()


def survives(read, data, name, change, rounds):
    chance, refused = random.Random(name), 0
    for _ in range(rounds):
        try:
            table = read(change(data, chance), name)
        except LogicReductError:
            refused += 1
            continue
        assert table.codes.shape == (len(table.attributes), table.objects)
        assert (table.codes < table.cardinalities[:, None]).all()
        assert table.classes.max() < len(table.class_names)
        for column in table.columns:
            assert list(column.numbers or ()) == sorted(set(column.numbers or ()))
        assert min("".join([table.summary(), *table.traps(), *table.notices])) >= " "
        table.write(io.BytesIO())
    assert refused


@pytest.mark.parametrize("name", FILES)
def test_text_formats(read, name):
    survives(read, (FOLDER / name).read_bytes(), name, mutate, 300)


def test_packed_formats(read, tmp_path):
    read_table(FOLDER / "plants.csv").write(tmp_path / "whole.parquet")
    workbook = saved(xlsx(plants=ROWS))
    survives(read, gzip.compress(CSV.encode(), mtime=0), "plants.csv.gz", mutate, 100)
    survives(read, (tmp_path / "whole.parquet").read_bytes(), "plants.parquet", mutate, 200)
    survives(read, workbook, "outside.xlsx", mutate, 100)
    survives(read, workbook, "inside.xlsx", mutate_member, 100)
    survives(read, ods(ROWS), "inside.ods", mutate_member, 100)


def test_costs(tmp_path):
    chance, path, accepted = random.Random(0), tmp_path / "costs.csv", 0
    for _ in range(300):
        path.write_bytes(mutate(b"test;cost\nblood;12,5\nscan;300\npulse;0\n", chance))
        try:
            costs = read_costs(path)
        except LogicReductError:
            continue
        accepted += 1
        assert all(name and cost >= 0 for name, cost in costs.items())
    assert accepted
