"""The machine code of each operation on sets, lists and planes does what its Python says."""

from random import Random

import numpy as np
import pytest

from csp_vs.runtime import bits, planes
from csp_vs.runtime.edge_lists import (
    WORDS_IN_A_SLOT,
    count_missing,
    drop_supersets,
    edge_at,
    edge_lists,
    in_at_most,
    keep_meeting,
    keep_missing,
    length,
    shortest,
)
from csp_vs.runtime.lowering import compile_kernel
from csp_vs.runtime.vertex_sets import (
    below,
    highest,
    is_empty,
    lowest,
    only,
    padded,
    set_rows,
    size,
    successors,
    width_of,
    without_lowest,
    write_each,
    write_unions,
)


def outcome(function, edges, given, numbers, shapes):
    """What a function returns for one list of edges, and writes in arrays of these shapes."""
    count, words = edges.shape
    slots = np.full((3 * count + 8, words if words <= WORDS_IN_A_SLOT else 1), -1)
    bounds, outs = np.array([0, count, 0, 0]), [np.zeros(shape, np.int64) for shape in shapes]
    found = function(width_of(words), edges, slots, bounds, given, *numbers, *outs)
    return found, [out.tolist() for out in outs]


def every_operation(width, edges, slots, bounds, given_rows, vertex, most, out_rows):
    lists = edge_lists(width, edges, slots, bounds)
    given, out = set_rows(width, given_rows), set_rows(width, out_rows)
    first, second = given[0], given[1]
    missing = keep_missing(lists, 0, 1, first)
    meeting = keep_meeting(lists, 0, 2, first, second)
    out[0], out[1], out[2], out[3] = missing.common, missing.union, meeting.common, meeting.union
    out[4], out[5] = in_at_most(lists, 0, most, ~below(width, 0) & given[2]), successors(first)
    out[6], out[7] = below(width, vertex), only(width, vertex)
    if length(lists, 0):
        out[8] = shortest(lists, 0, second, max(1, most))
    ends = 0, 0
    if not is_empty(first):
        out[9], ends = without_lowest(first), (lowest(first), highest(first))
    for index in range(missing.length):
        out[10 + index] = edge_at(lists, 1, index)
    for index in range(meeting.length):
        out[10 + missing.length + index] = edge_at(lists, 2, index)
    write_each(out, len(out_rows) - 80, first & ~given[2], given[2])
    for spoilt in range(len(out_rows) - 80 + size(given[2]), len(out_rows)):
        out[spoilt] = first
    counts = missing.length, meeting.length, count_missing(lists, 0, second), size(first)
    drop_supersets(lists, 0, given[2])
    for index in range(length(lists, 0)):
        out[len(out_rows) - 81 - index] = edge_at(lists, 0, index)
    return counts, ends


@pytest.fixture(scope="module")
def compiled():
    return compile_kernel(every_operation)


@pytest.mark.parametrize("vertices", [31, 32, 33, 63, 64, 65, 128, 129, 4200])
def test_operations(vertices, compiled):
    random = Random(vertices)

    def some(count):
        return sum(1 << v for v in random.sample(range(vertices), count))

    def rows(masks):
        return padded(bits.from_masks(masks, vertices))

    for count in [*range(18), 255, 256, 300] if vertices < 200 else range(18):
        for picked in (0, 1 << vertices - 1, some(1), some(2), some(5)):
            edges = rows([some(random.randrange(vertices)) for _ in range(count)])
            given = rows(
                [
                    picked,
                    some(random.choice([0, 1, 9])),
                    some(random.choice([0, 4, 5, min(vertices, 70)])),
                ]
            )
            numbers = random.randrange(vertices), random.randint(0, count)
            shapes = [(2 * count + 90, edges.shape[1])]
            meant = outcome(every_operation, edges, given, numbers, shapes)
            assert outcome(compiled, edges, given, numbers, shapes) == meant, (count, picked)


def every_plane_operation(width, edges, slots, bounds, given_rows, start, byte, rows, unions):
    lists, given = edge_lists(width, edges, slots, bounds), set_rows(width, given_rows)
    out, wanted = set_rows(planes.PLANE_WIDTH, rows), given[0]
    planes.write_misses(out, 0, lists, (0, start), wanted)
    lanes = -1 if size(wanted) == planes.LANES else ~(-1 << size(wanted))
    misses = out[0] = out[0] & planes.in_lanes(lanes, 255)
    out[1] = planes.lesser(misses, planes.moved_up(misses) | planes.of_byte(byte))
    out[2], out[3] = planes.of_flag(-1) & planes.in_lanes(lanes, byte), planes.of_flag(0)
    written, numbers = set_rows(width, unions), planes.nonzero(misses)
    write_unions(written, 0, given[1], given, numbers)
    for spoilt in range(size(numbers), len(unions)):
        written[spoilt] = wanted
    return planes.lane_of(out, 0, size(wanted) - 1), size(numbers)


@pytest.fixture(scope="module")
def compiled_planes():
    return compile_kernel(every_plane_operation)


@pytest.mark.parametrize("vertices", [31, 32, 33, 63, 64, 65, 128, 129, 4200])
def test_plane_operations(vertices, compiled_planes):
    random = Random(vertices)

    def rows(masks):
        return padded(bits.from_masks(masks, vertices))

    for count in range(1, 18):
        for lanes in (1, 7, 31, min(vertices, 63), min(vertices, 64)):
            wanted = sum(1 << v for v in random.sample(range(vertices), lanes))
            edges = rows([random.getrandbits(vertices) for _ in range(count)])
            given = rows([wanted, *(random.getrandbits(vertices) for _ in range(63))])
            numbers = random.randrange(0, count, 8), random.randrange(256)
            shapes = [(4, 8), (72, edges.shape[1])]
            meant = outcome(every_plane_operation, edges, given, numbers, shapes)
            assert outcome(compiled_planes, edges, given, numbers, shapes) == meant, (count, lanes)
