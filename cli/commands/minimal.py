from typing import Annotated, Any

import typer

import logicreduct as lr
from logicreduct.cli.options import FORMAT, SEARCH, Costs, Limit
from logicreduct.cli.running import command


@command(SEARCH, FORMAT, functions=True, remark=lambda result: result.verdict)
def minimal(
    table: Any,
    all: Annotated[bool, typer.Option("--all", help="List every reduct that ties.")] = False,
    limit: Limit = None,
    costs: Costs = None,
    **options: Any,
) -> Any:
    """Find a smallest or cheapest reduct, and prove that none is better.

    Often several tie, and this gives any one of them; --all lists them.

    Example: `logicreduct minimal examples/flu.csv --costs examples/flu-costs.csv`
    """
    return lr.minimal(table, all=all, limit=limit, costs=costs, **options)
