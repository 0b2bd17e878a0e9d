"""A sheet's text as coded columns and decision classes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from logicreduct.errors import InputError
from logicreduct.readers import Sheet, TextColumn, limits
from logicreduct.readers.cells import tidy
from logicreduct.readers.wording import counted, listed, quoted
from logicreduct.table.column import Codes, Column
from logicreduct.table.numbers import check_points
from logicreduct.table.reading import Reading
from logicreduct.table.values import Coding, Remark, code_texts, tidy_all

_SHARED_UP_TO = 16


def decided_rows(sheet: Sheet, decision: list[int], reading: Reading) -> NDArray[np.intp] | None:
    """The rows that have a decision, or None if all do."""
    undecided = np.zeros(sheet.rows, np.bool_)
    for position in decision:
        texts, indices = sheet.columns[position]
        missing = np.array([text in reading.marks for text in tidy_all(texts)])
        if missing.any():
            undecided |= missing[indices]
    if not undecided.any():
        return None
    names = listed([sheet.names[position] for position in decision])
    if undecided.all():
        raise InputError(
            f"no row has a value for the decision {names}; choose another --decision, "
            "or give --no-decision"
        )
    numbers = np.flatnonzero(undecided) + 1
    shown = ", ".join(map(str, numbers[:5].tolist())) + (", ..." if len(numbers) > 5 else "")
    sheet.notices.append(
        f"left out {counted(len(numbers), 'row')} without a decision in {names} (row {shown})"
    )
    return np.flatnonzero(~undecided)


def code_columns(
    sheet: Sheet, positions: list[int], rows: NDArray[np.intp] | None, reading: Reading
) -> list[Column]:
    """Code the given columns, and add to the sheet's notices, once for each kind of remark."""
    # Wide tables repeat a few short lists of texts thousands of times.
    shared: dict[tuple[str | None, ...], Coding] = {}
    remarks: dict[str, list[tuple[str, Remark]]] = defaultdict(list)
    columns = []
    decimal_commas = False
    for position in positions:
        name, text = sheet.names[position], sheet.columns[position]
        text = text if rows is None else text.take(rows)
        key = tuple(text.texts) if len(text.texts) <= _SHARED_UP_TO else ()
        coding = shared.get(key) if key else None
        if coding is None:
            _check_cells(sheet, position, reading)
            with _in_column(name):
                coding = shared[key] = code_texts(text.texts, reading)
            decimal_commas |= coding.decimal_commas
        for remark in coding.remarks:
            remarks[remark.template].append((name, remark))
        columns.append(Column(name, _looked_up(coding.lookup, text), distinct=coding.values))
    if decimal_commas and reading.decimal is None:
        for column in (column for column in columns if column.distinct.numeric):
            with _in_column(column.name):
                check_points(column.values)
    for template, found in remarks.items():
        where = f"column{'s' * (len(found) > 1)} {listed([name for name, _ in found])}"
        sheet.notices.append(template.format(example=found[0][1].example, columns=where))
    return columns


@contextmanager
def _in_column(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"in column {quoted(name)}, {error}") from None


def _looked_up(lookup: Codes, text: TextColumn) -> Codes:
    if lookup.itemsize == text.indices.itemsize == 1:
        # Several times faster than `take`, which first widens every index to 64 bits.
        table = lookup.tobytes().ljust(256)
        return np.frombuffer(text.indices.tobytes().translate(table), np.int8)
    return lookup.take(text.indices)


def _check_cells(sheet: Sheet, position: int, reading: Reading) -> None:
    texts, indices = sheet.columns[position]

    def place(index: int) -> str:
        return f"row {(indices == index).argmax() + 1}, column {quoted(sheet.names[position])},"

    if max(map(len, filter(None, texts)), default=0) > limits.MAX_CELL_LENGTH:
        lengths = [len(text or "") for text in texts]
        raise limits.long_cell(place(lengths.index(max(lengths))))
    for mark, meaning in sheet.unmodelled.items():
        cells = [tidy(text or "") for text in texts]
        if mark in cells and mark not in reading.marks:
            raise InputError(
                f"{place(cells.index(mark))} holds {mark!r}, {meaning}, which logicreduct does "
                f"not model; give --lost={mark} or --dont-care={mark}"
            )


def classes_of(decision: list[Column], objects: int) -> tuple[NDArray[np.int32], tuple[str, ...]]:
    """Each object's class, and each class's name. Several columns act as one tuple."""
    if not decision:
        return np.zeros(objects, np.int32), ("",)
    if len(decision) == 1:
        return decision[0].codes.astype(np.int32), decision[0].values
    classes = np.zeros(objects, np.int64)
    for column in decision:
        pairs = classes * column.distinct.size + column.codes
        _, firsts, classes = np.unique(pairs, return_index=True, return_inverse=True)
    parts = [[column.values[code] for code in column.codes[firsts].tolist()] for column in decision]
    names = (", ".join(map(_unambiguous, values)) for values in zip(*parts, strict=True))
    return classes.astype(np.int32), tuple(names)


def _unambiguous(value: str) -> str:
    return repr(value) if ", " in value else value
