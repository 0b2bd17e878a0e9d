from typing import Annotated, Any

import typer

import logicreduct as lr
from logicreduct.cli.options import CRITERION, FORMAT
from logicreduct.cli.running import command


@command(CRITERION, FORMAT)
def check(
    table: Any,
    attributes: Annotated[
        list[str], typer.Option(metavar="NAMES", help="The set to check; `{}` is the empty one.")
    ],
    **options: Any,
) -> Any:
    """Say whether a set is a reduct, and why. The exit code is 1 if it is not.

    Example: `logicreduct check examples/flu.csv --attributes headache,temperature`
    """
    return lr.check(table, attributes, **options)
