"""Telling text that could be a hypothesis from text that is plainly something else."""

import re
from functools import cached_property

from csp_vs.formats.claims.headings import names_boundary
from csp_vs.formats.claims.members import MemberReader
from csp_vs.formats.claims.mentions import Vocabulary
from csp_vs.formats.claims.positional import ANY_MARKS, EMPTY_MARKS
from csp_vs.formats.claims.syntax import GROUP, SIGNS, TOKEN, unquoted
from csp_vs.text.cells import normal_form

#: Marks that only a hypothesis has, whatever its values are.
_MARK = re.compile(r"(?<!\w)\?|[⟨⟩∅]|(?<!\w)<\w")
#: A number that counts rows, steps or seconds is not a value, even if the table has it.
_COUNT = re.compile(
    r"(?i)\b(?:step|row|example|instance|sample|iteration) ?#?\d++"
    r"|(?<![\w.])\d++(?:\.\d++)? ?(?:m?s|seconds?|rows?|steps?|examples?|members?|hypothes[ie]s)\b"
)
#: How `learn` shows a row, in a trace and at a collapse.
_OUR_ROW = re.compile(
    r"(?:no conjunction fits [a-z: ]+|no set hits )?row [\d,]+ \((?:positive|negative)\): "
)
_NUMBERED_INSTANCE = re.compile(r"(?i)(?:\w++ )?(?:row|example|instance|sample) ?#?\d++ ?(?::|is)")
#: The class that follows an instance.
_CLASS = re.compile(
    r"(?i) ?(?:(?:->|=>|→) ?\S++|(?:is|:|,)? ?(?:yes|no|positive|negative|true|false|[-+01]))\.?"
)


def could_be_member(text: str, reader: MemberReader, is_among_bare: bool = False) -> bool:
    """Whether the whole text could be a hypothesis without brackets.

    Among members that have no brackets, the right number of words is enough.
    """
    tokens = TOKEN.findall(text)
    words = [unquoted(token) for token in tokens if token not in (",", ";", "|", *SIGNS)]
    if reader.is_named(text) or "?" in words or words.count("*") > 1:
        return True
    known = sum(word == "*" or reader.is_some_value(word) for word in words)
    width = len(reader.language)
    if width in (len(words), tokens.count(",") + 1):
        # Two words around a comma are common in sentences, and three or more are not.
        is_row = tokens.count(",") + 1 == len(words) == width > 2
        if is_row or (len(words) == width and (known or is_among_bare)):
            return True
    # A sentence may use a value as a word, but values are not half of its words.
    return bool(words) and 2 * known >= len(words) and not text.endswith(":")


def has_a_constraint(text: str, reader: MemberReader) -> bool:
    """Whether there is more to go on than the number of words, which a sentence may have too."""
    words = [unquoted(token) for token in TOKEN.findall(text) if token not in (",", ";")]
    if reader.is_named(text) or {"?", "*", *SIGNS}.intersection(words):
        return True
    is_all_marks = {word.lower() for word in words} <= ANY_MARKS | EMPTY_MARKS
    return is_all_marks or any(map(reader.is_some_value, words))


class Prose:
    """Judges the text that is not a plain list of members. When in doubt, it could be a member."""

    def __init__(self, reader: MemberReader) -> None:
        self._reader, self._width = reader, len(reader.language)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        # Most long claims have no prose, and need not pay for this.
        return Vocabulary(self._reader.language)

    def holds_member(self, text: str) -> bool:
        """Whether a hypothesis could stand among the other words."""
        text = normal_form(text)
        if _MARK.search(text) or self._vocabulary.mentions(_COUNT.sub("", text)).could_constrain:
            return True
        groups = (_COUNT.sub("", group[0][1:-1]) for group in GROUP.finditer(text))
        return any(could_be_member(group, self._reader) for group in groups)

    def is_stray_member(self, text: str) -> bool:
        return self.holds_member(text) and not self.is_labelled_instance(text)

    def holds_only_instances(self, text: str) -> bool:
        """Whether the text could be rows of a table, with no hypothesis beside them."""
        groups = [group[0][1:-1] for group in GROUP.finditer(text)]
        if not groups:
            return self._could_be_row(text)
        return all(map(self._could_be_row, groups)) and not self.holds_member(GROUP.sub(" ", text))

    def _could_be_row(self, text: str) -> bool:
        """Whether the text has something for every attribute, and no wildcard."""
        found = self._vocabulary.mentions(_COUNT.sub("", text))
        if found.has_wildcard:
            return False
        if found.names:
            is_header = not found.values and not found.constrains_name
            return found.names == self._width and (is_header or found.values >= self._width)
        # An instance may have values that the table lacks, and then only its cells can be counted.
        return max(found.values, text.count(",") + 1) >= self._width

    def is_labelled_instance(self, text: str) -> bool:
        """Whether the line is one instance with its number or its class, and holds no more."""
        if _OUR_ROW.match(text):
            return True
        group = GROUP.search(text)
        if group is None or names_boundary(GROUP.sub("", text)):
            return False
        before, cells, after = text[: group.start()], group[0][1:-1], text[group.end() :]
        if not self._could_be_row(cells) or self.holds_member(before):
            return False
        if after:
            return bool(_CLASS.fullmatch(after)) and not self.holds_member(after.split()[-1])
        return bool(_NUMBERED_INSTANCE.fullmatch(before.strip()))
