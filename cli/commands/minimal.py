from typing import Annotated, Any

import typer
from logicreduct.cli.options import FORMAT, SEARCH, Costs, Limit
from logicreduct.cli.running import command

import logicreduct as lr
from logicreduct.text import counted


def _verdict(result: Any) -> str | None:
    if result.size is None:
        return result.stopped and f"no reduct yet; the minimum is {result.lower_bound} or more"
    priced = not isinstance(result.lower_bound, int)
    found = f"cost {result.cost:f}" if priced else counted(result.size, "attribute")
    if result.proven:
        return f"proven minimum: {found}"
    return f"best so far: {found}; the minimum is {result.lower_bound} or more"


@command(SEARCH, FORMAT, functions=True, remark=_verdict)
def minimal(
    table: Any,
    all: Annotated[bool, typer.Option("--all", help="List every reduct that ties.")] = False,
    limit: Limit = None,
    costs: Costs = None,
    **options: Any,
) -> Any:
    """Find a smallest or cheapest reduct, and prove that none is better.

    Example: `logicreduct minimal examples/flu.csv --costs examples/flu-costs.csv`
    """
    return lr.minimal(table, all=all, limit=limit, costs=costs, **options)
