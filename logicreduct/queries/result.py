"""What every answer has: the problem that it answers, and its four output formats."""

import html
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO, ClassVar

from logicreduct.budget import StopReason
from logicreduct.errors import check_choice
from logicreduct.files import FilePath, replacing
from logicreduct.text import csv_text, printable

FORMATS = ("text", "json", "jsonl", "csv")

Rows = Iterator[Sequence[Any]]

_SHOWN_ROWS, _SHOWN_CHARACTERS = 30, 200


@dataclass(frozen=True)
class Statement:
    """The problem that was answered, and why the answer was cut short, if it was."""

    decision: tuple[str, ...]
    criterion: str | None
    missing: str | None
    engine: str
    stopped: StopReason | None = None


class Result:
    """An answer. Its attributes are the keys of its JSON form.

    A subclass lists those `keys`, and gives its text form as `str`, and its CSV form as `rows`.
    """

    keys: ClassVar[tuple[str, ...]]
    statement: Statement

    @property
    def decision(self) -> tuple[str, ...]:
        return self.statement.decision

    @property
    def criterion(self) -> str | None:
        return self.statement.criterion

    @property
    def missing(self) -> str | None:
        return self.statement.missing

    @property
    def engine(self) -> str:
        return self.statement.engine

    @property
    def stopped(self) -> StopReason | None:
        """Why the answer is partial: "time-limit", "interrupt" or "limit"."""
        return self.statement.stopped

    @property
    def complete(self) -> bool:
        return self.stopped is None

    def rows(self) -> Rows:
        """The answer as a table, the header first."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return dict(json.loads(to_json(self._fields(self.keys))))

    def _fields(self, keys: Sequence[str]) -> dict[str, Any]:
        stated = "decision", "criterion", "missing", "engine"
        return {key: getattr(self, key) for key in (*stated, *keys, "complete")}

    def write(self, target: FilePath | BinaryIO, format: str = "text") -> None:
        """Write to a binary file, or to a path, which is replaced only when all is written."""
        check_choice("--format", format, FORMATS)
        with replacing(target) as stream:
            for chunk in self._chunks(format):
                stream.write(chunk)
                stream.flush()

    def _chunks(self, format: str) -> Iterator[bytes | memoryview]:
        if format == "text":
            yield f"{self}\n".encode() if str(self) else b""
        elif format == "csv":
            yield csv_text(self.rows()).encode()
        else:
            yield f"{to_json(self._fields(self.keys))}\n".encode()

    def __repr__(self) -> str:
        shown = (f"{key}={_clipped(repr(getattr(self, key)))}" for key in self.keys)
        return f"{type(self).__name__}({', '.join(shown)}, complete={self.complete})"

    def _repr_html_(self) -> str:
        return html_table(self.rows(), "" if self.complete else "This answer is partial.")


def to_json(value: Any) -> str:
    """One line of JSON. Decimals become strings, and other objects their fields."""

    def plain(item: Any) -> Any:
        return format(item, "f") if isinstance(item, Decimal) else vars(item)

    text = json.dumps(value, ensure_ascii=False, default=plain)
    # JSON leaves these raw, and a terminal would act on them.
    return text if text.isascii() else text.translate(_ESCAPES)


_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F))}


def html_table(rows: Rows, caption: str) -> str:
    """The first rows, for a notebook."""

    def line(row: Sequence[Any], tag: str) -> str:
        texts = ("" if c is None else f"{c:.3f}" if isinstance(c, float) else c for c in row)
        cells = (f"<{tag}>{html.escape(_clipped(printable(text)))}</{tag}>" for text in texts)
        return f"<tr>{''.join(cells)}</tr>"

    header, *body = islice(rows, _SHOWN_ROWS + 2)
    if len(body) > _SHOWN_ROWS:
        caption = f"{caption} Only the first {_SHOWN_ROWS} rows are shown."
    return (
        f"<table><caption>{html.escape(caption.strip())}</caption><thead>{line(header, 'th')}</thead>"
        f"<tbody>{''.join(line(row, 'td') for row in body[:_SHOWN_ROWS])}</tbody></table>"
    )


def _clipped(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."
