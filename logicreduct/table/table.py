"""The decision table."""

import copy
import csv
import gzip
import io
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

import numpy as np

from logicreduct.errors import OptionError, check_choice
from logicreduct.files import replacing

LOST, DONT_CARE = -1, -2
MISSING_RULES = ("marked", "lost", "dont-care", "value")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    codes: np.ndarray
    values: tuple
    numbers: tuple | None = None


def resolve_names(wanted, available, option):
    names = [wanted] if isinstance(wanted, str) else list(wanted or ())
    names = [p.strip() for n in names for p in ([n] if n in available else n.split(","))]
    for name in names:
        if name not in available:
            raise OptionError(f"{option}: there is no column {name!r}")
    return list(dict.fromkeys(available.index(name) for name in names))


def _column(name, cells):
    marks = dict.fromkeys(["?", "", "NA", "nan"], LOST) | {"*": DONT_CARE}
    texts = [text for text in dict.fromkeys(cells) if text not in marks]
    try:
        keys, numeric = {text: Decimal(text) for text in texts}, True
    except InvalidOperation:
        keys, numeric = {text: text for text in texts}, False
    shown = {keys[text]: text for text in reversed(texts)}
    order = {key: code for code, key in enumerate(sorted(shown))}
    marks |= {text: order[key] for text, key in keys.items()}
    codes = np.array([marks[cell] for cell in cells], np.int32)
    return Column(name, codes, tuple(shown[k] for k in order), tuple(order) if numeric else None)


class Table:
    def __init__(self, data, decision=None, *, id=None, ignore=(), missing="marked", **reading):
        check_choice("--missing", missing, MISSING_RULES)
        names = list(data.keys() if hasattr(data, "keys") else data.columns)
        self._text = {str(n): ["" if c is None else str(c).strip() for c in data[n]] for n in names}
        names = list(self._text)
        ignored = [names[i] for i in resolve_names(ignore, names, "--ignore")]
        chosen = resolve_names(names[-1] if decision is None else decision, names, "--decision")
        self.decision = tuple(names[i] for i in chosen)
        self.objects = len(self._text[names[0]])
        self.labels = tuple(self._text[id]) if id in names else None
        self.columns = tuple(
            _column(n, self._text[n]) for n in names if n not in (*ignored, *self.decision, id)
        )
        rows = [", ".join(self._text[n][i] for n in self.decision) for i in range(self.objects)]
        found, classes = np.unique(rows, return_inverse=True)
        self.classes, self.class_names = classes.astype(np.int32), tuple(found.tolist())
        self.row_numbers = np.arange(1, self.objects + 1)
        self.missing, self.source, self.notices, self.reading = missing, None, (), {}
        self._derive()

    def _derive(self):
        self.attributes = tuple(column.name for column in self.columns)
        codes = np.array([c.codes for c in self.columns], np.int32)
        codes = codes.reshape(len(self.columns), self.objects)
        self.lost_cells = int((codes == LOST).sum())
        self.dont_care_cells = int((codes == DONT_CARE).sum())
        sizes = np.array([len(c.values) for c in self.columns], np.int64)
        if self.missing == "value":
            codes = np.where(codes < 0, sizes[:, None] - 1 - codes, codes)
        elif self.missing != "marked":
            codes = np.where(codes < 0, LOST if self.missing == "lost" else DONT_CARE, codes)
        self.cardinalities = np.maximum(codes.max(axis=1, initial=0) + 1, sizes)
        self.codes = codes.astype(np.min_scalar_type(-int(self.cardinalities.max(initial=1))))
        return self

    def _replace(self, **changes):
        table = copy.copy(self)
        vars(table).update(changes)
        return table._derive()

    def with_missing(self, rule):
        return self._replace(missing=rule)

    def with_columns(self, columns):
        return self._replace(columns=tuple(columns))

    def select(self, names):
        chosen = sorted(resolve_names(names, self.attributes, "--attributes"))
        return self.with_columns(self.columns[i] for i in chosen)

    def take(self, objects):
        rows = np.arange(self.objects)[objects] if len(objects) else np.arange(0)
        return self._replace(
            objects=len(rows),
            columns=tuple(Column(c.name, c.codes[rows], c.values, c.numbers) for c in self.columns),
            classes=self.classes[rows],
            row_numbers=self.row_numbers[rows],
            labels=self.labels and tuple(self.labels[i] for i in rows),
        )

    def traps(self):
        return ()

    def summary(self):
        return f"{self.objects} objects, {len(self.attributes)} attributes"

    def write(self, target):
        names = [n for n in self._text if n in self.attributes + self.decision]
        text = io.StringIO()
        rows = ([self._text[n][row - 1] for n in names] for row in self.row_numbers)
        csv.writer(text, lineterminator="\n").writerows([names, *rows])
        with replacing(target) as stream:
            stream.write(text.getvalue().encode())


def read_table(path, decision=None, *, no_decision=False, **options):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt") as file:
        names, *rows = csv.reader(file, delimiter="\t" if ".tsv" in str(path) else ",")
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    table = Table(columns, [] if no_decision else decision, **options)
    table.source = str(path)
    return table


def read_costs(path):
    with open(path) as file:
        return {n: Decimal(c) for n, c in csv.reader(file) if c[-1:].isdigit()}
