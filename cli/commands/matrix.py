from typing import Any

import logicreduct as lr
from logicreduct.cli.options import CRITERION, FORMAT
from logicreduct.cli.running import command


@command(CRITERION, FORMAT)
def matrix(table: Any, **options: Any) -> Any:
    """Print the discernibility matrix, and its function before and after absorption.

    Example: `logicreduct matrix examples/flu.csv`
    """
    return lr.matrix(table, **options)
