from typing import Any

import logicreduct as lr
from logicreduct.cli.options import CELLS, FORMAT
from logicreduct.cli.running import command


@command(CELLS, FORMAT)
def info(table: Any, **options: Any) -> Any:
    """Show the shape, the missing cells, the dependency and each attribute's significance.

    Example: `logicreduct info examples/flu.csv`
    """
    return lr.info(table, **options)
