"""Single machine instructions that numba does not expose."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _counting(word: Any, instruction: Any) -> Any:
    if not isinstance(word, types.Integer):
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count = instruction(context, builder, arguments[0])
        return context.cast(builder, count, word, types.int64)

    return types.int64(word), generate


@intrinsic
def _popcount(typing_context: Any, word: Any) -> Any:
    return _counting(word, lambda context, builder, value: builder.ctpop(value))


@intrinsic
def _lowest_bit(typing_context: Any, word: Any) -> Any:
    return _counting(
        word,
        lambda context, builder, value: builder.cttz(
            value, context.get_constant(types.boolean, False)
        ),
    )


popcount: Any = _popcount
"""The number of set bits of a word, inside a kernel."""

lowest_bit: Any = _lowest_bit
"""The index of a word's lowest set bit, or its width when it is zero, inside a kernel."""
