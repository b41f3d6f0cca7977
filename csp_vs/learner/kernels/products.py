"""The product of two large tables, read in place.

numpy would first copy each into the layout of a matrix, which for many short axes is slow.
"""

from csp_vs.runtime.bits import Ints
from csp_vs.runtime.instructions import pointer
from csp_vs.runtime.kernel import Kernel


@Kernel
def sum_of_products(
    first_cells: Ints, second_cells: Ints, outer: Ints, summed: Ints, inner: Ints, out: Ints
) -> None:
    """A cell's place in a table is the sum of an offset from each of `outer`, `summed` and `inner`.

    Each has a row for the first table and a row for the second. `out` is outer × inner.
    """
    first, second, result = pointer(first_cells), pointer(second_cells), pointer(out)
    first_inner, second_inner, length = pointer(inner[0]), pointer(inner[1]), inner.shape[1]
    for row in range(outer.shape[1]):
        for column in range(length):
            result[row * length + column] = 0
        for term in range(summed.shape[1]):
            first_start = outer[0, row] + summed[0, term]
            second_start = outer[1, row] + summed[1, term]
            for column in range(length):
                result[row * length + column] += (
                    first[first_start + first_inner[column]]
                    * second[second_start + second_inner[column]]
                )
