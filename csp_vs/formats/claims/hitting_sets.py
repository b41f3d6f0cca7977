"""A claim about a hypergraph: one member of G a line. S is the positive row."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.claims.building import member_words
from csp_vs.formats.syntax.sets import parse_named_sets, parse_sets, set_numbers, words_of
from csp_vs.model.claim import Claim
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import mention
from csp_vs.text.set_notation import are_numbers

#: Every other notation has one of these, outside comments and quotes, or starts with `[`.
_LABEL_MARK = re.compile(r"[:=]")
#: A label comes near the top, so a long list of hitting sets need not be searched to its end.
_HEAD = 10_000


def is_plain_list(text: str, problem: Problem) -> bool:
    """Whether the text has no label. A `:` or `=` in the name of a vertex makes none."""
    lines = (text[:_HEAD] + text[_HEAD : 2 * _HEAD].partition("\n")[0]).split("\n")
    words = {word for line in lines for word in words_of(line) if not word.startswith('"')}
    has_label = any(map(_LABEL_MARK.search, words.difference(problem.language.names)))
    return not has_label and not text.lstrip().startswith("[")


def parse(runs: Iterable[str], problem: Problem) -> Claim:
    """From runs of whole lines, none of which is kept."""
    language = problem.language
    blocks, lines, lines_before, has_text, is_blank = [], [], 0, False, True
    for text in runs:
        try:
            blocks.append(_members(text, language))
        except InputError:
            # With the earlier lines put back as blanks, the same error names its true line.
            _members("\n" * lines_before + text, language)
            raise
        lines.append(lines_before + _lines_of_sets(text, len(blocks[-1])))
        lines_before += text.count("\n")
        has_text, is_blank = has_text or bool(text), is_blank and not text.strip()
        limits.require_at_most(
            sum(map(len, blocks)) * len(language), limits.MATRIX_BITS, "members × vertices"
        )
    words, line_of = np.concatenate(blocks), np.concatenate(lines)
    if has_text and is_blank and len(problem) == 1:
        # With no edges, G is the empty set, which other programs write as a blank line.
        words = bits.from_masks([0], len(language))
    atoms = [(at, attribute.from_json("1")) for at, attribute in enumerate(language)]
    return Claim(
        language,
        specific_boundary(problem),
        [Packed(language, atoms, words)],
        G_line=lambda index: int(line_of[index]) if index < len(line_of) else None,
    )


def _members(text: str, language: Language) -> Words:
    is_numbered = are_numbers(language.names)
    rows, written, size = parse_sets(text) if is_numbered else _named_sets(text)
    check_time()
    vertices = np.array(language.names).astype(np.int64 if is_numbered else str)
    strays = np.flatnonzero(~np.isin(written, vertices))
    if len(strays):
        place, stray = _lines_of_sets(text, size)[rows[strays[0]]], written[strays[0]].item()
        raise InputError(f"line {place}: {mention(stray)} is not a vertex of the hypergraph")
    check_time()
    order = np.argsort(vertices)
    return member_words(rows, order[np.searchsorted(vertices[order], written)], size, len(order))


def _lines_of_sets(text: str, size: int) -> Ints:
    """The line, from 1, of each of the text's sets. Usually every line has one."""
    if size == text.count("\n") + (not text.endswith("\n")):
        return np.arange(1, size + 1)
    return np.flatnonzero([bool(words_of(line)) for line in text.split("\n")]) + 1


def specific_boundary(problem: Problem) -> list[Hypothesis]:
    """The S that goes with a claim of sets: all the vertices, unless an edge is empty."""
    language = problem.language
    everything = Hypothesis(language, {at: a.from_json("1") for at, a in enumerate(language)})
    return [] if everything.coverage(problem.negatives).any() else [everything]


def _named_sets(text: str) -> tuple[Ints, Any, int]:
    """As `parse_sets`, with an array of names in place of numbers."""
    sets = parse_named_sets(text)
    rows = set_numbers(sets)
    return rows, np.array([name for names in sets for name in names], str), len(sets)
