from typing import Annotated, Any

import typer
from logicreduct.cli.options import CRITERION, FORMAT, Group, _group
from logicreduct.cli.running import command

import logicreduct as lr

LEARNING: Group = CRITERION + _group(
    "Rules",
    (
        "exact",
        bool,
        None,
        "Certain and possible rules that cover every object. The default up to 50 objects.",
    ),
    (
        "approximate",
        bool,
        None,
        "Few and short rules that may have exceptions. The default above 50 objects.",
    ),
    ("attributes", list[str], "NAMES", "Use only these attributes."),
    ("forbid", list[str], "NAMES", "Do not use these attributes."),
    ("reduct", bool, None, "Keep to one reduct; --preserve and --tolerance imply this."),
)
"""The options of every command that learns rules."""


def learning_keywords(options: dict[str, Any]) -> dict[str, Any]:
    """In Python, `--approximate` is `exact=False`."""
    if options.pop("approximate", False) and options.setdefault("exact", False):
        raise lr.OptionError("--exact and --approximate contradict each other; give one of them")
    return options


def _summary(found: Any) -> str:
    hint = "" if found.exact else " (--exact gives certain and possible rules for every object)"
    return str(found.summary() + hint)


@command(LEARNING, FORMAT, remark=_summary)
def rules(
    table: Any,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write the rules for `classify`.")
    ] = None,
    **options: Any,
) -> Any:
    """Learn short decision rules, each with its support, certainty and coverage.

    Example: `logicreduct rules examples/flu.csv --save flu-rules.json`
    """
    if save == "-":
        raise lr.OptionError("--save cannot be -, as the rules are printed there; give a file")
    found = lr.rules(table, **learning_keywords(options))
    if save is not None:
        found.save(save)
    return found
