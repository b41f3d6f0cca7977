"""What any kernel may call, as the interpreter runs it. `lowering/` gives each its machine code.

A word is a signed 64-bit integer. `vertex_sets.py` and `edge_lists.py` add what searches need.
"""

from collections.abc import Callable
from typing import Any, TypeVar

#: An array seen as flat memory. Compiled, it has no bounds check; interpreted, it has.
Pointer = Any
Helper = TypeVar("Helper", bound=Callable[..., Any])

#: The helpers and invariants that the compiler has not been told about yet.
HELPERS: list[Callable[..., Any]] = []
INVARIANTS: list[Callable[..., Any]] = []


def helper(function: Helper) -> Helper:
    """Mark a function that kernels call. It is compiled into each of them."""
    HELPERS.append(function)
    return function


def invariant(function: Helper) -> Helper:
    """Mark a function of assertions, in any Python. Compiled, a call of it does nothing."""
    INVARIANTS.append(function)
    return function


def pointer(array: Any) -> Pointer:
    return memoryview(array.reshape(-1))


def bit(index: int) -> int:
    """The word with only bit `index % 64` set."""
    return 1 << (index & 63) if index & 63 < 63 else -(1 << 63)


def popcount(word: int) -> int:
    return (word & (1 << 64) - 1).bit_count()


def first_bit(word: int) -> int:
    """The position of the lowest set bit of a word that is not zero."""
    return (word & -word).bit_length() - 1


def not_unrolled() -> None:
    """For a loop that mostly has few rounds, where unrolling would only add branches."""
