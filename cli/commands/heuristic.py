import sys
from typing import Annotated, Any

import typer

import logicreduct as lr
from logicreduct.cli.options import CRITERION, FORBID, FORMAT, Limit
from logicreduct.cli.running import command


@command(CRITERION, FORBID, FORMAT)
def heuristic(
    table: Any,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="`johnson`, `dependency`, `entropy`, `add-delete` or `genetic`."
        ),
    ] = "johnson",
    ties: Annotated[
        str, typer.Option(metavar="RULE", help="Follow the `first` tied attribute, or `all`.")
    ] = "first",
    limit: Limit = None,
    fitness: Annotated[
        str, typer.Option(metavar="NAME", help="For genetic: `dependency` or `pairs`.")
    ] = "dependency",
    seed: Annotated[int, typer.Option(metavar="N", help="For genetic: the random seed.")] = 0,
    population: Annotated[int, typer.Option(metavar="N", help="For genetic: individuals.")] = 30,
    generations: Annotated[int, typer.Option(metavar="N", help="For genetic: rounds.")] = 50,
    trace: Annotated[bool, typer.Option("--trace", help="Print the steps on stderr.")] = False,
    **options: Any,
) -> Any:
    """Find a reduct fast, by one of the papers' heuristics. It need not be a smallest one.

    Example: `logicreduct heuristic examples/flu.csv --ties all --trace`
    """
    genetic: Any = {
        "fitness": fitness,
        "seed": seed,
        "population": population,
        "generations": generations,
    }
    result = lr.heuristic(table, method, ties=ties, limit=limit, **genetic, **options)
    for step in result.trace if trace else ():
        print(step, file=sys.stderr)
    return result
