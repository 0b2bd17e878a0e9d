"""The figures of each picture, cut down to what a page can hold."""

from dataclasses import dataclass
from itertools import groupby, islice, zip_longest

from logicreduct.induction.rule import Rule
from logicreduct.reporting.findings import Findings

MAX_BARS = 300
MAX_SIZE_BARS = 24
MAX_GRID_COLUMNS, MAX_GRID_ROWS = 24, 30
MAX_CORE_ROWS = 4
MAX_RULES = 12


@dataclass(frozen=True)
class Grid:
    """Attributes by reducts."""

    columns: int
    folded_core: int
    """How many core attributes share the first row."""
    rows: dict[int, list[bool]]
    rows_left_out: int


def shares(found: Findings) -> list[tuple[int, int]]:
    """The most frequent attributes, each with the number of reducts that hold it."""
    counts = [(a, int(number)) for a, number in enumerate(found.tally.by_variable) if number]
    return sorted(counts, key=lambda pair: -pair[1])[:MAX_BARS]


def size_bins(found: Findings) -> list[tuple[int, int, int]]:
    """The least size, the greatest size and the number of reducts of each bar."""
    by_size = found.by_size
    if not by_size:
        return []
    sizes = range(min(by_size), max(by_size) + 1)
    step = -(-len(sizes) // MAX_SIZE_BARS)
    bins = (sizes[start : start + step] for start in range(0, len(sizes), step))
    return [(part[0], part[-1], sum(by_size.get(size, 0) for size in part)) for part in bins]


def grid(found: Findings) -> Grid:
    """As many of the smallest reducts, in order, as fit."""
    folded = found.core if len(found.core) > MAX_CORE_ROWS else set()
    shown: list[set[int]] = []
    members: set[int] = set()
    for reduct in map(set, found.smallest[:MAX_GRID_COLUMNS]):
        if shown and len((members | reduct) - folded) > MAX_GRID_ROWS:
            break
        shown.append(reduct)
        members |= reduct
    rows = {a: [a in reduct for reduct in shown] for a in sorted(members - folded)}
    order = sorted(rows, key=lambda a: (-sum(rows[a]), rows[a].index(True)))[:MAX_GRID_ROWS]
    return Grid(len(shown), len(folded), {a: rows[a] for a in order}, len(rows) - len(order))


def best_rules(found: Findings) -> list[Rule]:
    """By support × certainty, taking each class's best before any class's second."""

    def weakness(rule: Rule) -> float:
        return -rule.support * rule.certainty

    ranked = sorted(found.rules or (), key=lambda rule: (rule.decision, weakness(rule)))
    by_class = [list(rules) for _, rules in groupby(ranked, lambda rule: rule.decision)]
    turns = (sorted(filter(None, turn), key=weakness) for turn in zip_longest(*by_class))
    return sorted(islice((rule for turn in turns for rule in turn), MAX_RULES), key=weakness)
