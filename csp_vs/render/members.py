"""Whole blocks of hypotheses as text, with no Python object made for any one of them."""

import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from csp_vs.model import bits
from csp_vs.model.attribute import Attribute
from csp_vs.model.bits import Ints
from csp_vs.model.hypothesis import show_named
from csp_vs.model.packed import Atom, Packed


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
VERTICES = Style("", lambda attribute, _: attribute.name, " ", "\n")


def members_text(block: Packed, style: Style) -> Iterator[str]:
    for rows in bits.slices(len(block), 64 * len(block.atoms)):
        some = block.select(rows)
        member, numbers, atoms = _constraints(some)
        if len(some) and not len(numbers):
            yield (style.opening + style.unconstrained + style.closing) * len(some)
        elif len(some):
            pieces = np.empty((len(atoms), 2), object)
            for number in np.flatnonzero(np.bincount(numbers)).tolist():
                at, constraint = atoms[number]
                text = style.constraint(block.language[at], constraint)
                pieces[number] = style.separator + text, style.closing + style.opening + text
            first = np.append(True, member[1:] != member[:-1])
            joined = "".join(pieces.reshape(-1).take(2 * numbers + first).tolist())
            yield joined[len(style.closing) :] + style.closing


def _constraints(block: Packed) -> tuple[Ints, Ints, list[Atom]]:
    """The member and the atom of every constraint, with neighbours on one attribute merged."""
    width = 64 * block.words.shape[1]
    member, numbers = np.divmod(np.flatnonzero(bits.unpack(block.words, width)), width)
    atoms = list(block.atoms)
    while len({at for at, _ in atoms}) < len(atoms):
        owner = np.array([at for at, _ in atoms])[numbers]
        joins = np.append((member[1:] == member[:-1]) & (owner[1:] == owner[:-1]), False)
        heads = np.flatnonzero(joins & ~np.roll(joins, 1))
        if not len(heads):
            break
        pairs, which = np.unique(numbers[heads] << 32 | numbers[heads + 1], return_inverse=True)
        numbers[heads] = len(atoms) + which
        both = [(atoms[pair >> 32], atoms[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]
        atoms += [(at, first & second) for (at, first), (_, second) in both]
        member, numbers = np.delete(member, heads + 1), np.delete(numbers, heads + 1)
    return member, numbers, atoms
