"""Sets of small numbers: as Python integers, or as rows of 64-bit words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Words = NDArray[np.int64]

#: With no more rows, the layout of a matrix makes no difference to the time.
_FEW_ROWS = 32


def span(low: int, high: int) -> int:
    """The set of low..high, both included."""
    return (1 << high + 1) - (1 << low)


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def elements(mask: int) -> Iterator[int]:
    while mask:
        element = lowest(mask)
        yield element
        mask ^= 1 << element


def to_flags(mask: int, size: int) -> Bools:
    raw = np.frombuffer(mask.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(raw, count=size, bitorder="little").view(np.bool_)


def from_flags(flags: Bools) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def words_for(size: int) -> int:
    return max(1, (size + 63) // 64)


def aligned_rows(rows: int, words: int) -> Words:
    """Unwritten rows that start on a cache line. A vector that straddles two is slower to move."""
    raw = np.empty(rows * words + 7, np.int64)
    start = -raw.ctypes.data // 8 % 8
    return raw[start : start + rows * words].reshape(rows, words)


def pack(flags: Bools) -> Words:
    """Each row of a Boolean matrix as words: column j is bit j % 64 of word j // 64."""
    rows, size = flags.shape
    if rows > _FEW_ROWS and flags.strides[0] == 1:
        return _packed_by_columns(flags.T.view(np.uint8))
    padded = np.zeros((rows, 64 * words_for(size)), np.bool_)
    padded[:, :size] = flags
    return np.packbits(padded, bitorder="little").view(np.int64).reshape(rows, words_for(size))


def _packed_by_columns(columns: NDArray[np.uint8]) -> Words:
    """Packing first leaves an eighth as much to transpose, which is the slow part."""
    packed = np.zeros((8 * words_for(len(columns)), columns.shape[1]), np.uint8)
    for bit in range(8):
        part = columns[bit::8]
        packed[: len(part)] |= part * np.uint8(1 << bit)
    return np.ascontiguousarray(packed.T).view(np.int64)


def unpack(words: Words, size: int) -> Bools:
    flags = np.unpackbits(np.ascontiguousarray(words).view(np.uint8), bitorder="little")
    return flags.view(np.bool_).reshape(len(words), 64 * words.shape[1])[:, :size]


def column(words: Words, index: int) -> Bools:
    return (words[:, index >> 6] >> (index & 63) & 1).astype(np.bool_)


def select_columns(words: Words, columns: Ints) -> Words:
    """The same rows with only these columns, renumbered from 0."""
    size = 64 * words.shape[1]
    if len(columns) < words.shape[1]:
        # A few columns of a wide matrix are quicker to pick out than all of it is to unpack.
        return pack((words[:, columns >> 6] >> (columns & 63) & 1).astype(np.bool_))
    parts = [pack(unpack(words[rows], size)[:, columns]) for rows in slices(len(words), size)]
    return np.concatenate(parts)


def slices(rows: int, width: int) -> Iterator[slice]:
    """At least one run of rows, each small enough to hold at a byte or more per cell."""
    step = max(1, (1 << 22) // max(1, width))
    return (slice(start, start + step) for start in range(0, max(1, rows), step))


def sizes(words: Words) -> Ints:
    """How many elements each row has."""
    counts: Ints = np.bitwise_count(words.view(np.uint64)).sum(axis=1, dtype=np.int64)
    return counts


def total_size(words: Words) -> int:
    return int(np.bitwise_count(words.view(np.uint64)).sum())


def column_counts(words: Words, size: int) -> Ints:
    """How many rows have each element."""
    parts = [unpack(words[rows], size).sum(axis=0) for rows in slices(len(words), size)]
    counts: Ints = np.sum(parts, axis=0, dtype=np.int64)
    return counts


def to_masks(words: Words) -> list[int]:
    raw, step = words.tobytes(), 8 * words.shape[1]
    return [int.from_bytes(raw[at : at + step], "little") for at in range(0, len(raw), step)]


def from_masks(masks: list[int], size: int) -> Words:
    width = words_for(size)
    raw = bytearray().join(mask.to_bytes(8 * width, "little") for mask in masks)
    return np.frombuffer(raw, np.int64).reshape(len(masks), width)


def from_pairs(rows: Ints, members: Ints, count: int, size: int) -> Words:
    """`count` sets of numbers below `size`, with each member put in its row."""
    words = np.zeros((count, words_for(size)), np.int64)
    places = rows * words.shape[1] + (members >> 6)
    np.bitwise_or.at(words.reshape(-1), places, 1 << (members & 63))
    return words
