"""Put names and numbers to the codes of drafted rules."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

import numpy as np

from logicreduct.discretization import Cuts
from logicreduct.induction.cells import Mark
from logicreduct.induction.conditions import Between, Condition, OneOf
from logicreduct.induction.drafts import Draft, Span
from logicreduct.induction.rule import Rule
from logicreduct.roughsets.separation import Codes
from logicreduct.table import Column, Table


def named_rules(table: Table, cuts: Cuts, drafts: Sequence[Draft]) -> tuple[Rule, ...]:
    """The drafts are in the codes of `table` after the cuts."""
    sizes = np.bincount(table.classes).tolist()

    @cache
    def present(attribute: int) -> Codes:
        return np.unique(table.codes[attribute])

    @cache
    def condition(span: Span) -> Condition:
        column = table.columns[span.attribute]
        if column.name in cuts:
            return _interval(column.name, cuts[column.name], span)
        return _values(column, present(span.attribute), span)

    ranked = []
    for draft in drafts:
        classes, counts = np.unique(table.classes[draft.matches], return_counts=True)
        rule = Rule(
            tuple(map(condition, draft.spans)),
            table.class_names[draft.decision],
            draft.kind,
            {table.class_names[c]: n for c, n in zip(classes, counts.tolist(), strict=True)},
            sizes[draft.decision],
            table.decision,
            None if draft.source is None else int(table.row_numbers[draft.source]),
        )
        ranked.append(((draft.decision, draft.kind == "possible", -rule.support), rule))
    return tuple(rule for _, rule in sorted(ranked, key=lambda pair: pair[0]))


def _interval(name: str, cuts: Sequence[Decimal], span: Span) -> Condition:
    if span.low > len(cuts):
        return OneOf(name, (Mark(len(cuts) - span.low),))
    ends = [None, *cuts, None]
    return Between(name, ends[span.low], ends[span.high + 1])


def _values(column: Column, present: Codes, span: Span) -> Condition:
    """The shortest condition that the values present meet just where the span admits them."""
    size = column.distinct.size
    present = present[present >= 0]
    inside = present[span.admits(present)].tolist()
    if column.numbers and inside[0] < size:
        low, high = column.numbers[inside[0]], column.numbers[inside[-1]]
        if low == high:
            return Between(column.name, low, high, True)
        lowest, highest = present[0], present[present < size][-1]
        return Between(
            column.name,
            None if inside[0] == lowest else low,
            None if inside[-1] == highest else high,
            True,
        )
    negated = 0 < len(span.holes) < len(inside)
    codes = sorted(span.holes) if negated else inside
    values = (column.values[code] if code < size else Mark(size - 1 - code) for code in codes)
    return OneOf(column.name, tuple(values), negated)
