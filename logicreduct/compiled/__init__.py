"""What every numba kernel shares. Importing this loads numba, so small jobs must not."""

from logicreduct.compiled.cache import kernel
from logicreduct.compiled.intrinsics import lowest_bit, popcount

__all__ = ["kernel", "lowest_bit", "popcount"]
