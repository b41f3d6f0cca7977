"""From sets of classes of twins to every choice of one vertex from each class."""

from collections.abc import Iterable, Iterator

import numpy as np

from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.instructions import first_bit, pointer
from csp_vs.runtime.kernel import Kernel

#: Blocks start short, so that a small limit stays interpreted, and end within the cache.
_FIRST_WORDS, _BLOCK_WORDS = 1 << 6, 1 << 16
_HALF_WORD = (1 << 32) - 1


def expanded(blocks: Iterable[Words], first: Ints) -> Iterator[Words]:
    """`first` gives each vertex's first twin, and the blocks have a bit for each of those.

    The choices for one set come together, so the order does not depend on where blocks end.
    """
    vertices, width = np.arange(len(first)), bits.words_for(len(first))
    by_class = np.argsort(first, kind="stable")
    following = np.empty_like(vertices)
    is_last = np.diff(first[by_class], append=-1) != 0
    following[by_class] = np.where(is_last, first[by_class], np.roll(by_class, -1))
    firsts, bit = np.flatnonzero(first == vertices), 1 << (vertices & 63)
    current, wheels, words = np.empty(width, np.int64), np.empty_like(vertices), _FIRST_WORDS
    for block in blocks:
        place = np.zeros(2, np.int64)
        while place[0] < len(block):
            check_time()
            out = np.empty((words // width + 1, width), np.int64)
            expand = _expand.pick(4 * out.size)
            yield out[: expand(block, firsts, following, bit, place, current, wheels, out)]
            words = min(2 * words, _BLOCK_WORDS)


@Kernel
def _expand(
    block: Words,
    first_array: Ints,
    following_array: Ints,
    bit_array: Words,
    place: Ints,
    current_array: Words,
    wheel_array: Ints,
    out_rows: Words,
) -> int:
    """Counts through the choices as an odometer does, and returns how many it wrote.

    A wheel is a chosen vertex that has twins, and turns to the following one. Between calls,
    `place` holds the row of the block, and its number of wheels, or 0 if it is not yet begun.
    """
    sets, firsts, following = pointer(block), pointer(first_array), pointer(following_array)
    bit, current, wheels = pointer(bit_array), pointer(current_array), pointer(wheel_array)
    out, width, classes_width = pointer(out_rows), out_rows.shape[1], block.shape[1]
    row, wheel_count, written = int(place[0]), int(place[1]), 0
    while row < len(block) and written < len(out_rows):
        if wheel_count == 0:
            for word in range(width):
                current[word] = 0
            # Half a word is never negative, so it comes to 0 in Python's integers too.
            for half in range(2 * classes_width):
                left = sets[row * classes_width + half // 2] >> 32 * (half & 1) & _HALF_WORD
                while left:
                    vertex = firsts[32 * half + first_bit(left)]
                    current[vertex >> 6] |= bit[vertex]
                    wheels[wheel_count] = vertex
                    wheel_count += following[vertex] != vertex
                    left &= left - 1
        for word in range(width):
            out[written * width + word] = current[word]
        written += 1
        for wheel in range(wheel_count):
            old = wheels[wheel]
            new = wheels[wheel] = following[old]
            current[old >> 6] ^= bit[old]
            current[new >> 6] ^= bit[new]
            if new > old:
                break
        else:
            row, wheel_count = row + 1, 0
    place[0], place[1] = row, wheel_count
    return written
