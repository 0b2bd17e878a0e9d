"""Large delimited text through Arrow, a block at a time, into narrow dictionary indices."""

import numpy as np
import pyarrow as pa
import pyarrow.csv

from logicreduct.readers import limits
from logicreduct.readers.arrow import indices_of, integers, string_array, texts_of
from logicreduct.readers.cells import tidy
from logicreduct.readers.sheet import Indices, Row, TextColumn, index_type, joined

Part = tuple[pa.Array, Indices]
"""One column of one block: its distinct strings, and which of them each row holds."""

_ENCODED = pa.dictionary(pa.int32(), pa.large_string())


class Blocks:
    """Collects consecutive blocks of rows, and joins them into columns."""

    def __init__(self, delimiter: str, width: int, sample: list[Row]) -> None:
        self.rows = 0
        self._parts: list[list[Part]] = [[] for _ in range(width)]
        self._delimiter = delimiter
        # Where all cells are one byte long, the bytes themselves serve as indices.
        regular = [row for row in sample if len(row) == width]
        self._types = {
            str(i): pa.binary() if all(len(row[i]) == 1 for row in regular) else _ENCODED
            for i in range(width)
        }

    def parse(self, data: bytes, start: int, end: int) -> bool:
        """Add `data[start:end]`, unless it has a ragged row or quotes that need a closer look."""
        quotes = data.find(b'"', start, end) >= 0
        if quotes and data.find(b' "', start, end) >= 0:
            return False
        try:
            table = pa.csv.read_csv(
                pa.BufferReader(pa.py_buffer(data).slice(start, end - start)),
                pa.csv.ReadOptions(
                    use_threads=False, block_size=end - start + 1, column_names=list(self._types)
                ),
                pa.csv.ParseOptions(delimiter=self._delimiter, newlines_in_values=quotes),
                pa.csv.ConvertOptions(column_types=self._types, check_utf8=False),
            )
        except pa.ArrowInvalid:
            return False
        blocks = [[_part(array) for array in batch.columns] for batch in table.to_batches()]
        if quotes and any(_has_line_break(part[0]) for block in blocks for part in block):
            return False
        for block in blocks:
            self._append(block)
        return True

    def add(self, columns: list[TextColumn]) -> None:
        self._append([(string_array(column.texts), column.indices) for column in columns])

    def _append(self, block: list[Part]) -> None:
        self.rows += len(block[0][1])
        for parts, part in zip(self._parts, block, strict=True):
            parts.append(part)

    def columns(self) -> list[TextColumn]:
        limits.check_shape(self.rows, len(self._parts))
        columns = []
        while self._parts:
            columns.append(_join(self._parts.pop(0)))
        pa.default_memory_pool().release_unused()
        return _without_blank_rows(columns)


def _part(array: pa.Array) -> Part:
    if array.type == pa.binary():
        offsets = integers(array, extra=1)
        if offsets[-1] - offsets[0] == len(array) and (offsets[1:] != offsets[:-1]).all():
            return _single_bytes(array.buffers()[2][offsets[0] : offsets[-1]].to_pybytes())
        array = array.cast(pa.large_string()).dictionary_encode()
    return array.dictionary, indices_of(array)


def _single_bytes(cells: bytes) -> Part:
    distinct = bytes(set(cells[:64]))
    distinct += bytes(set(cells.translate(None, distinct)))
    indices = cells.translate(bytes.maketrans(distinct, bytes(range(len(distinct)))))
    return string_array(distinct.decode()), np.frombuffer(indices, np.uint8)


def _has_line_break(strings: pa.Array) -> bool:
    text = strings.buffers()[2].to_pybytes()
    return b"\n" in text or b"\r" in text


def _join(parts: list[Part]) -> TextColumn:
    if len(parts) == 1:
        return TextColumn(texts_of(parts[0][0]), parts[0][1])
    encoded = pa.concat_arrays([strings for strings, _ in parts]).dictionary_encode()
    merged = indices_of(encoded).astype(index_type(len(encoded.dictionary)), copy=False)
    starts = np.cumsum([0, *(len(strings) for strings, _ in parts)]).tolist()
    indices = [merged[start:].take(part[1]) for start, part in zip(starts, parts, strict=False)]
    return TextColumn(texts_of(encoded.dictionary), joined(indices))


def _without_blank_rows(columns: list[TextColumn]) -> list[TextColumn]:
    blank = np.ones(len(columns[0].indices), np.bool_)
    for column in sorted(columns, key=lambda column: len(column.texts)):
        blank &= np.array([not tidy(text or "") for text in column.texts], np.bool_)[column.indices]
        if not blank.any():
            return columns
    return [column.take(~blank) for column in columns]
