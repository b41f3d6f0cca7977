"""The brackets, quotes and signs that textbooks and programs write hypotheses with."""

import json
import re

QUOTED = r""""(?:[^"\\\n]|\\.)*+"|(?<!\w)'[^'\n]*+'"""
# In `<=30` and `>40` the sign belongs to a value. Any other `>` closes an angle bracket.
_INNER = rf"(?:{QUOTED}|[^<>\[\](){{}}⟨⟩〈〉]|<(?=[=\d])|>(?=[=\w])|(?<= )>(?= -?\d)|< (?=-?\d))*+"
#: One hypothesis in brackets. It holds no other bracket, so that of a list is never matched.
GROUP = re.compile(
    rf"⟨(?:{QUOTED}|[^⟨⟩])*+⟩|〈[^〈〉]*+〉|<{_INNER}>|\[{_INNER}\]|\({_INNER}\)|\{{{_INNER}\}}"
)
#: A line, which runs on for as long as a hypothesis in brackets does.
LINE = re.compile(rf"""(?:[^\n<\[({{⟨〈"']++|{QUOTED}|{GROUP.pattern}|[^\n])*+""")
TOKEN = re.compile(rf"{QUOTED}|[<>=]=|[,;=|<>≤≥]|[^\s,;=|<>≤≥]+")
SIGNS = {"=", "==", "<", ">", "<=", ">=", "≤", "≥"}
#: These mean "any value" and "no value", unless the attribute has a value of that name.
ANY_MARKS = {"?", "*", "all", "any"}
EMPTY_MARKS = {"0", "o", "@", "∅", "ø", "φ", "ϕ", "phi", "none", "null", "⊥"}
_NUMPY = re.compile(
    rf"""({QUOTED})|np\.\w+\(({QUOTED}|[^()]*)\)|,? ?dtype=['"<|\w]+|\b(?:array|frozenset)(?=\()"""
)


def without_numpy(line: str) -> str:
    """Drops what NumPy prints around values: `np.str_('a')` is `'a'`."""
    return _NUMPY.sub(r"\1\2", line) if re.search(r"np\.|dtype=|array\(|set\(", line) else line


def unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    try:
        return str(json.loads(token))
    except ValueError:
        return token[1:-1]
