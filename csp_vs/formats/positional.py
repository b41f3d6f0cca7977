"""S and G as textbooks and other programs print them: `<Sunny, ?, ?>`, lists, or bare words.

A label such as `S:`, `G4 =` or `Final General_h` starts a boundary. The last of each counts.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from csp_vs.formats.source import located
from csp_vs.model.errors import InputError
from csp_vs.model.problem import Problem
from csp_vs.model.text import cell_text, fold, mention

_EMPTY_MARKS = {"0", "o", "@", "∅", "ø", "φ", "phi", "none", "null"}
_NOTHING = re.compile(r"(?i)[\s{}\[\]()]*(|set|empty|none|collapsed)[\s{}\[\]().]*")
_COLLAPSE = re.compile(r"(?i)\bcollapse[sd]\b|version space is empty|no consistent hypothes")
_NAME = r"(?:(?P<S>S|(?i:specific))|(?P<G>G|(?i:general)))"
_FILLER = (
    r"(?i:the|final|most|maximally|set|boundary|hypothes[ie]s|is|are|h|after|row|step|members?)"
)
_AROUND = rf"(?:{_FILLER}|[\d_ \t'*]|\[\d+\]|\([\w ,]*\)|\b[SG]\b)"
_START = rf"(?:^|(?<=[;,}}\]>⟩] ))(?:{_FILLER}|[ \t*#{{'-])*+"
_LABEL = re.compile(rf"{_START}(?:(?P<lower>[sg])|{_NAME}){_AROUND}*(?:[:=]|$|(?=[<⟨\[{{]))")
_QUOTED = r""""(?:[^"\\]|\\.)*+"|(?<![\w])'[^'\n]*+'"""
_GROUP = re.compile(
    rf"⟨((?:{_QUOTED}|[^⟨⟩])*+)⟩|〈([^〈〉]*+)〉|[<\[(]((?:{_QUOTED}|[^<>\[\]()⟨⟩])*+)[>\])]|(∅)"
)
_TOKEN = re.compile(rf"{_QUOTED}|>=|<=|[,;=|<>≤≥]|[^\s,;=|<>≤≥]+")
_NUMPY_NOISE = re.compile(r"""np\.\w+\(('[^']*'|"[^"]*"|[^()]*)\)|,? ?dtype=['"<|\w]+""")


def parse_boundaries(text: str, problem: Problem) -> dict[str, list[Any]]:
    sections = _sections(text)
    if not sections and _COLLAPSE.search(text):
        return {"S": [], "G": []}
    for name in "SG":
        if name not in sections:
            raise InputError(f"found no {name}: start each boundary with a line `S:` or `G:`")
    return {name: list(_members(lines, problem)) for name, lines in sections.items()}


def _sections(text: str) -> dict[str, list[tuple[int, str]]]:
    """The numbered lines under the last label of each boundary. A repeated label continues it."""
    sections: dict[str, list[tuple[int, str]]] = {}
    doubts: dict[str, str] = {}
    current: list[tuple[int, str]] = []
    previous = ""
    for number, raw in enumerate(text.split("\n"), 1):
        line, start = _NUMPY_NOISE.sub(r"\1", raw).strip(), 0
        if re.match(r"(?i)(the )?version space\b[^<⟨\[(]*:", line):
            current, previous = [], ""
        for label in _LABEL.finditer(line) if _LABEL.match(line) else ():
            current.append((number, line[start : label.start()].rstrip(";, ")))
            name, start = (label["lower"] or ("S" if label["S"] else "G")).upper(), label.end()
            if label.group() != previous:
                current = sections[name] = []
                in_series = re.sub(r"\d+", "", label.group()) == re.sub(r"\d+", "", previous)
                doubts[name] = f"line {number}" if in_series else ""
            previous = label.group()
        current.append((number, line[start:].strip()))
    for name, place in doubts.items():
        if place:
            raise InputError(
                f"{place}: numbered labels could be members or steps: list the final {name} alone"
            )
    return sections


def _members(lines: list[tuple[int, str]], problem: Problem) -> Iterator[Any]:
    """In brackets if any are, which may span lines, or else one a line."""
    text = "\n".join(line for _, line in lines)
    groups = list(_GROUP.finditer(text))
    if not any(group.group() != "∅" for group in groups):
        for number, bare in lines:
            if not _NOTHING.fullmatch(bare):
                with located(f"line {number}"):
                    yield _member(bare.strip("{}"), problem)
        return
    number, read_to = lines[0][0], 0
    values = {value for attribute in problem.language for value in attribute.spellings}
    for group in [*groups, None]:
        gap = text[read_to : group.start() if group else len(text)]
        for offset, stray in enumerate(gap.split("\n")):
            if _may_be_member(stray, values, len(problem.language)):
                raise InputError(
                    f"line {number + offset}: cannot read {mention(stray)} as a member"
                )
        number += gap.count("\n")
        if group is None:
            return
        inside = next(part for part in group.groups() if part is not None)
        if inside.strip():
            with located(f"line {number}"):
                yield _member(inside, problem)
        number, read_to = number + group.group().count("\n"), group.end()


def _may_be_member(text: str, values: set[str], attributes: int) -> bool:
    """Text between brackets is passed over only if no member could be lost with it."""
    if not text.strip(" ,;{}[]()"):
        return False
    known = sum(fold(word) in values for word in re.findall(r"""[^\s,;'"{}\[\]()]+""", text))
    return 2 * known >= attributes or bool(re.search(r"[?…<⟨⟩]|(?<![-=])>|\.\.\.", text))


def _member(text: str, problem: Problem) -> dict[str, Any] | None:
    language, tokens = problem.language, _TOKEN.findall(text)
    cells: list[list[str]] = [[]]
    for token in tokens:
        if token in (",", ";"):
            cells.append([])
        else:
            cells[-1].append(token)
    cells = cells if cells[-1] or len(cells) == 1 else cells[:-1]
    if cells == [["?"]]:
        return {}
    signs = [
        next((at for at, t in enumerate(cell) if t in "=<>≤≥" or t in (">=", "<=")), 0)
        for cell in cells
    ]
    names = [" ".join(map(_unquoted, cell[:at])) for cell, at in zip(cells, signs)]
    if all(signs) and (len(cells) != len(language) or fold(names[0]) in map(fold, language.names)):
        named = {}
        for name, cell, at in zip(names, cells, signs):
            words = [_unquoted(word) for word in cell[at + (cell[at] == "=") :]]
            named[name] = language[language.index(name)].parse_shown(words)
        if len(named) < len(cells):
            raise InputError(f"{mention(text)} names an attribute twice")
        return named
    if len(cells) == 1 and len(language) > 1:
        cells = [[token] for token in cells[0] if token != "|"]
    shown = [[_unquoted(word) for word in cell] for cell in cells]
    if len(shown) != len(language):
        return from_cells([" ".join(words) for words in shown], problem)
    plain = [len(words) == 1 for words in shown]
    # A value may hold signs, as in `<=30`, which splitting has put spaces around.
    for at, words in enumerate(shown):
        if not plain[at] and fold("".join(words)) in language[at].spellings:
            shown[at], plain[at] = ["".join(words)], True
    return from_cells(
        [w[0] if one else a.parse_shown(w) for w, one, a in zip(shown, plain, language)], problem
    )


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    try:
        return str(json.loads(token))
    except ValueError:
        return token[1:-1]


def from_cells(cells: Sequence[Any], problem: Problem) -> dict[str, Any] | None:
    """The JSON form of one constraint per attribute. A mark of emptiness anywhere makes it ∅."""
    language = problem.language
    texts = [fold(cell_text(cell)) if cell is not None else "none" for cell in cells]
    if len(cells) == 1 and texts[0] in _EMPTY_MARKS and len(language) > 1:
        return None
    if len(cells) != len(language):
        raise InputError(
            f"{mention(list(cells))} has {len(cells)} constraints, for {len(language)} attributes"
        )
    if any(text in _EMPTY_MARKS and text not in a.spellings for text, a in zip(texts, language)):
        return None
    if not problem.labels.any() and len(set(texts)) == 1 and texts[0] in _EMPTY_MARKS:
        raise InputError(
            f"{mention(texts[0])} is a value here and may mean empty: write ∅ for empty"
        )
    free = [
        cell == "?" or (cell == "*" and "*" not in a.values) for cell, a in zip(cells, language)
    ]
    return {name: cell for name, cell, is_free in zip(language.names, cells, free) if not is_free}
