"""Whole blocks of hypotheses as text, with no Python object made for any one of them."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from csp_vs.model.attribute import Attribute
from csp_vs.model.instance_space import InstanceSpace
from csp_vs.model.packed import Atom, Packed
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.instructions import Pointer, bit, first_bit, helper, pointer
from csp_vs.runtime.kernel import Kernel
from csp_vs.text.notation import show_named
from csp_vs.text.set_notation import SetNotation


class Style(NamedTuple):
    """A member is `opening`, its constraints with `separator` between them, and `closing`."""

    opening: str
    constraint: Callable[[Attribute, int], str]
    separator: str
    closing: str
    #: What stands for the constraints if there are none.
    unconstrained: str = ""


def _json_pair(attribute: Attribute, constraint: int) -> str:
    return json.dumps({attribute.name: attribute.to_json(constraint)})[1:-1]


#: Each member comes with the comma before it.
JSON = Style(",\n  {", _json_pair, ", ", "}")
NAMED = Style("  ⟨", show_named, ", ", "⟩\n", unconstrained="?")


def _as_sets(language: InstanceSpace) -> SetNotation[Attribute]:
    return SetNotation(language.attributes, language.spelling)


def _vertex_word(language: InstanceSpace) -> Callable[[Attribute, int], str]:
    word = _as_sets(language).word
    return lambda attribute, _: word(attribute.name)


def set_lines(language: InstanceSpace) -> Style:
    """One set of vertices a line, as a hypergraph's file has them."""
    return Style("", _vertex_word(language), " ", "\n", unconstrained="{}")


def braced_sets(language: InstanceSpace) -> Style:
    return Style("  {", _vertex_word(language), ", ", "}\n")


def json_sets(language: InstanceSpace) -> Style:
    vertex = _as_sets(language).json_vertex
    return Style(",\n  [", lambda attribute, _: json.dumps(vertex(attribute.name)), ", ", "]")


#: Text is made this much at a time, so that memory stays flat however long the list is.
_PIECE_BYTES = 1 << 22


def members_text(blocks: Iterable[Packed], style: Style) -> Iterator[str]:
    return (text for _, text in counted_text(blocks, style))


def json_items(runs: Iterable[str]) -> Iterator[str]:
    """The inside of an array. Each member comes with a comma before it, which the first loses."""
    texts = filter(None, runs)
    yield next(texts, "").removeprefix(",")
    yield from texts


def counted_text(blocks: Iterable[Packed], style: Style) -> Iterator[tuple[int, str]]:
    """Runs of whole members: how many, and their text."""
    spelt: dict[Atom, bytes] = {}
    opening, separator, closing = (
        x.encode() for x in (style.opening, style.separator, style.closing)
    )
    for block in (merged for whole in blocks for merged in whole.one_atom_per_attribute()):
        if not block.words.any():
            yield len(block), (style.opening + style.unconstrained + style.closing) * len(block)
            continue
        if len(spelt) > 4 * len(block.atoms) + 10_000:
            spelt.clear()
        for at, constraint in set(block.atoms) - spelt.keys():
            text = style.constraint(block.language[at], constraint)
            spelt[at, constraint] = separator + text.encode(errors="backslashreplace")
        pieces = [*map(spelt.__getitem__, block.atoms), opening, closing]
        table = np.frombuffer(bytearray().join([*pieces, b" "]), np.uint8)
        starts = np.cumsum([0, *map(len, pieces)])
        longest = (int(bits.sizes(block.words).max()) + 2) * max(map(len, pieces))
        step = _PIECE_BYTES // longest + 1
        for start in range(0, len(block), step):
            words = block.words[start : start + step]
            out = np.empty(len(words) * longest + 1, np.uint8)
            size = _spell.pick(len(out) // 8)(words, table, starts, len(separator), out)
            yield len(words), str(out[:size].data, "utf-8")


@helper
def _copy(table: Pointer, start: int, stop: int, out: Pointer, size: int) -> int:
    """Copies a spare byte too, so that the loop does not become a slow call of memcpy."""
    while True:
        out[size] = table[start]
        if start >= stop:
            return size
        start, size = start + 1, size + 1


@Kernel
def _spell(member_rows: Words, text: Ints, offsets: Ints, separator: int, out_bytes: Ints) -> int:
    """Piece i is text[offsets[i]:offsets[i + 1]]. The last two open and close a member."""
    members, table, out = pointer(member_rows), pointer(text), pointer(out_bytes)
    starts, words, opening, size = pointer(offsets), member_rows.shape[1], len(offsets) - 3, 0
    for member in range(len(member_rows)):
        size = _copy(table, starts[opening], starts[opening + 1], out, size)
        skip = separator
        for w in range(words):
            word = members[member * words + w]
            while word:
                atom = 64 * w + first_bit(word)
                word &= ~bit(atom)
                size = _copy(table, starts[atom] + skip, starts[atom + 1], out, size)
                skip = 0
        size = _copy(table, starts[opening + 1], starts[opening + 2], out, size)
    return size
