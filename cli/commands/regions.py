from typing import Annotated, Any

import typer

import logicreduct as lr
from logicreduct.cli.options import CELLS, FORMAT, Names
from logicreduct.cli.running import command


@command(CELLS, FORMAT)
def regions(
    table: Any,
    attributes: Annotated[
        Names, typer.Option(metavar="NAMES", help="The attributes to go by. Default: all.")
    ] = None,
    approximation: Annotated[
        str, typer.Option(metavar="KIND", help="`singleton`, `subset` or `concept`.")
    ] = "singleton",
    **options: Any,
) -> Any:
    """Show characteristic sets, approximations, boundaries and the positive region.

    Example: `logicreduct regions examples/flu.csv --attributes temperature`
    """
    return lr.regions(table, attributes, approximation=approximation, **options)
