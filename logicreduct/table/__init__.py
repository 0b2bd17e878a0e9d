"""Decision tables: coded cells, missing marks and labels."""

from logicreduct.table.table import (
    DONT_CARE,
    LOST,
    MISSING_RULES,
    Column,
    Table,
    read_costs,
    read_table,
    resolve_names,
)

__all__ = [
    "DONT_CARE",
    "LOST",
    "MISSING_RULES",
    "Column",
    "Table",
    "read_costs",
    "read_table",
    "resolve_names",
]
