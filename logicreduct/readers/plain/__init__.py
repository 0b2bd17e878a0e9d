"""Blocks without quotes, cut and numbered in one compiled pass, which is faster than Arrow.

Importing this loads numba. It has a folder of its own, since kernels are cached by folder.
"""

from logicreduct.readers.plain.splitter import Splitter

__all__ = ["Splitter"]
