"""The brackets, quotes and signs that textbooks and programs write hypotheses with."""

import json
import re
from collections.abc import Iterator

from csp_vs.runtime.budget import check_time

# An escaped quote opens nothing. If it did, a line of them would be scanned once for each.
QUOTED = r"""(?<!\\)"(?:[^"\\\n]|\\.)*+"|(?<!\w)'[^'\n]*+'"""
# In `<=30` and `>40` the sign belongs to a value. Any other `>` closes an angle bracket.
_PIECE = rf"{QUOTED}|[^<>\[\](){{}}⟨⟩〈〉]|<=|>(?=[=\w])|(?<= )>(?= -?\d)"
_INNER = rf"(?:{_PIECE}|<(?= ?-?\d))*+"
#: One hypothesis in brackets. It holds no other bracket, so that of a list is never matched.
GROUP = re.compile(
    rf"⟨(?:{QUOTED}|[^⟨⟩])*+⟩|〈[^〈〉]*+〉|<(?!=)(?:{_PIECE})*+>"
    rf"|\[{_INNER}\]|\({_INNER}\)|\{{{_INNER}\}}"
)
# A program may print a million members on one line, so a line is matched a stretch at a time.
_STRETCH = re.compile(rf"""(?:[^\n<\[({{⟨〈"']++|{QUOTED}|{GROUP.pattern}|[^\n]){{1,10000}}+""")
TOKEN = re.compile(rf"{QUOTED}|[<>=]=|[,;=|<>≤≥]|[^\s,;=|<>≤≥]+")
SIGNS = {"=", "==", "<", ">", "<=", ">=", "≤", "≥"}
_NUMPY = re.compile(
    rf"""({QUOTED})|np\.\w+\(({QUOTED}|[^()]*)\)|,? ?dtype=['"<|\w]+|\b(?:array|frozenset)(?=\()"""
)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line, trimmed. It runs on for as long as a hypothesis in brackets does."""
    start, number = 0, 1
    while start < len(text):
        end = start
        while stretch := _STRETCH.match(text, end):
            check_time()
            end = stretch.end()
        yield number, _without_numpy(text[start:end]).strip()
        start, number = end + 1, number + text.count("\n", start, end) + 1


def _without_numpy(line: str) -> str:
    """Drops what NumPy prints around values: `np.str_('a')` is `'a'`."""
    has_noise = any(noise in line for noise in ("np.", "dtype=", "array(", "frozenset("))
    return _NUMPY.sub(r"\1\2", line) if has_noise else line


def unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    try:
        return str(json.loads(token))
    except ValueError:
        return token[1:-1]
