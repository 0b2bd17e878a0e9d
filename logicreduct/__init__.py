"""Exact rough-set attribute reduction: every reduct, the core and a proven minimum.

>>> import logicreduct as lr
>>> lr.core(lr.read_table("examples/flu.csv", decision="flu"))
('temperature',)
"""

from importlib import import_module
from pathlib import Path
from typing import Any

__version__ = "0.1.0"

# In a checkout, `cli/` and `encodings/` lie beside the package instead of inside it.
if not Path(__file__).with_name("cli").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

# Each name is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "budget": ("Watch", "watch"),
    "clauses": ("Cnf", "read_cnf"),
    "errors": (
        "InputError",
        "LimitError",
        "LogicReductError",
        "OptionError",
        "RunError",
        "UnfinishedError",
    ),
    "exports.exporting": ("export",),
    "heuristics": ("heuristic",),
    "induction.classification": ("classify",),
    "induction.evaluation": ("evaluate",),
    "induction.learning": ("rules",),
    "induction.ruleset": ("read_rules",),
    "queries.all_reducts": ("reducts",),
    "queries.approximation": ("regions",),
    "queries.checking": ("check",),
    "queries.counting": ("count",),
    "queries.description": ("info",),
    "queries.function": ("discernibility", "matrix"),
    "queries.indispensable": ("core",),
    "queries.minimum": ("minimal",),
    "queries.reduction": ("reduce",),
    "queries.result": ("Result",),
    "reporting": ("report",),
    "table": ("Table", "read_table"),
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}

__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
