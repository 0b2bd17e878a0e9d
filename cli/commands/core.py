from typing import Any

import logicreduct as lr
from logicreduct.cli.options import FORMAT, SEARCH
from logicreduct.cli.running import command


@command(SEARCH, FORMAT, functions=True)
def core(table: Any, **options: Any) -> Any:
    """Give the indispensable attributes: those that every reduct holds.

    Example: `logicreduct core examples/flu.csv`
    """
    return lr.core(table, **options)
