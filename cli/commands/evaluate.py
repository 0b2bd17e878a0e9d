from typing import Annotated, Any

import typer

import logicreduct as lr
from logicreduct.cli.options import FORMAT, LEARNING, Method, learning_keywords
from logicreduct.cli.running import command


@command(LEARNING, FORMAT)
def evaluate(
    table: Any,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="How many parts to test in turn. Default: 10.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides the folds.")] = 0,
    method: Method = "rules",
    **options: Any,
) -> Any:
    """Cross-validate: how well do rules decide objects that they were not learnt from?

    Example: `logicreduct evaluate examples/cold.csv --folds 4`
    """
    return lr.evaluate(table, folds=folds, seed=seed, method=method, **learning_keywords(options))
