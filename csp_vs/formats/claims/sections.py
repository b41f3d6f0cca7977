"""Cutting a text into labelled lists of members, and the other text between them.

Text that could be a member joins the open list, or else is recorded as that list's doubt. A doubt
is an error only if the list is needed, so a program may print what it likes in earlier steps.
"""

import re
from dataclasses import dataclass, field

from csp_vs.formats.claims.brackets import Written, in_brackets, next_label
from csp_vs.formats.claims.labels import Label, find_label
from csp_vs.formats.claims.members import MemberReader
from csp_vs.formats.claims.prose import (
    OTHER_HYPOTHESES,
    OTHER_SUBJECT,
    could_be_member,
    has_a_constraint,
    holds_member,
)
from csp_vs.formats.claims.syntax import GROUP, numbered_lines
from csp_vs.model.problem import Problem
from csp_vs.text.messages import mention

_OPENINGS = tuple("<⟨〈[({")
#: A line that only divides the text, or fences it.
_RULE = re.compile(r"[-=_~#─]*|\*{4,}|`{3}\w*")
#: The ways to write a list that has no members.
_NOTHING = re.compile(
    r"(?i)[\s{}\[\]()]*(|set|empty( set)?|none|collapsed|\d+ (members?|hypothes[ie]s):?)"
    r"[\s{}\[\]().,;]*"
)
_CUT_SHORT = re.compile(r"(?:^|[\s,])(?:…|\.\.\.)(?:$|[\s,\]}])|\band [\d,]+ more|^etc\b")
_COLLAPSE = re.compile(r"(?i)\bcollapse[sd]\b|version space is empty|no consistent hypothes")
#: With these, a line that mentions a collapse does not claim one.
_DENIAL = re.compile(r"(?i)\b(not|never|false|none|if)\b|: ?no$")
_STEP = re.compile(r"(?i)\W*(?:after )?(?:step|row|example|instance|iteration) ?#?(\d{1,9})\b")


@dataclass
class Section:
    label: Label | None
    line: int
    #: The step that a heading such as `Step 3` gave it, if its label has no number.
    step: int | None = None
    members: list[Written] = field(default_factory=list)
    #: Whether its members are in brackets, once that is known.
    bracketed: bool | None = None
    doubt: str = ""

    def note_doubt(self, line: int, cause: str) -> None:
        self.doubt = self.doubt or f"line {line}: {cause}"


class Sections:
    def __init__(self, text: str, problem: Problem) -> None:
        self._reader, self._is_dnf = MemberReader(problem), problem.terms is not None
        #: The text before the first label.
        self.preamble = self._current = Section(None, 1)
        self.labelled: list[Section] = []
        #: The line that says that the space has collapsed, unless a list follows it.
        self.collapse_line: int | None = None
        self._is_open, self._other_subject = True, False
        self._other_hypotheses = False
        self._heading_steps: dict[str, int] = {}
        for number, line in numbered_lines(text):
            self._read_line(line, number)
        self._drop_if_only_a_remark()

    def _read_line(self, text: str, line: int) -> None:
        if _RULE.fullmatch(text):
            return
        label = find_label(text)
        if label is None or self._is_member_like_a_label(text, label):
            self._read_unlabelled(text, line)
            return
        # A line may hold both boundaries, as in `S: <a, b>; G: <a, ?>`.
        while label:
            self._start(label, line, text)
            text = text[label.end :].strip()
            end, label = next_label(text)
            self._read_members(text[:end].strip(" ,;"), line, after_label=True)
            line, text = line + text.count("\n", 0, end), text[end:]

    def _is_member_like_a_label(self, text: str, label: Label) -> bool:
        """`S 1` is a member in a table of shirt sizes, and `G=1` if an attribute is named G."""
        if not self._is_open or self._current.label is None or GROUP.search(text):
            return False
        if label.sign:
            return label.sign == "=" and self._reader.is_named(text)
        words = text.split()
        fits = len(words) == len(self._reader.language)
        return fits and all(word == "*" or self._reader.is_some_value(word) for word in words)

    def _start(self, label: Label, line: int, text: str) -> None:
        self._drop_if_only_a_remark()
        before = self._current.label
        is_repeat = before and (before.words, before.numbers) == (label.words, label.numbers)
        if not is_repeat or self._other_subject:
            step = None if label.is_final else self._heading_steps.pop(label.boundary, None)
            self._current = Section(label, line, step)
            self.labelled.append(self._current)
        if "(only" in text[: label.end]:
            self._current.note_doubt(line, f"this is only a part of {label.boundary}")
        self._is_open, self._other_subject, self._other_hypotheses = True, False, False

    def _drop_if_only_a_remark(self) -> None:
        """A sentence that names a boundary, and has no list after it, was not a label."""
        section = self._current
        if section.label is None or section.members or section.bracketed:
            return
        if not section.label.is_plain and not section.doubt:
            self.labelled.pop()
            self._current = self.labelled[-1] if self.labelled else self.preamble
            self._is_open = False

    def _read_unlabelled(self, text: str, line: int) -> None:
        heading, colon, rest = text.partition(":")
        if OTHER_SUBJECT.search(heading) and colon and not GROUP.match(text):
            self._read_prose(heading, line)
            self._note_collapse(text, line)
            start, label = 0, find_label(rest)
            if label is None:
                start, label = next_label(rest)
            if label and rest[start + label.end :].lstrip().startswith(_OPENINGS):
                self._read_line(rest[start:].strip(), line)
            elif rest.lstrip().startswith(_OPENINGS):
                self._doubt(text, line)
        else:
            self._read_members(text, line, after_label=False)

    def _read_members(self, text: str, line: int, after_label: bool) -> None:
        section = self._current
        members = in_brackets(text, line, self._is_dnf)
        if members is not None:
            self._add(members, text, line, bracketed=True)
            return
        bare = re.sub(r"^(?:\d+[.)]|[-•]) ", "", text).strip("{}")
        is_among_bare = self._is_open and not section.bracketed
        follows_plain_label = after_label and section.label and section.label.is_plain
        if _NOTHING.fullmatch(text) and "..." not in text:
            if text.isalpha():
                section.bracketed = True  # A word such as `none` stands for the whole list.
        elif _CUT_SHORT.search(text) and self._is_open:
            section.note_doubt(line, "the list is cut short: give all of it, with --limit 0")
        elif could_be_member(bare, self._reader, is_among_bare) and not GROUP.search(bare):
            if after_label or has_a_constraint(bare, self._reader):
                self._add([Written(line, [bare])], text, line, bracketed=False)
            else:
                self._doubt(text, line)
        elif follows_plain_label or holds_member(text, self._reader):
            self._doubt(text, line)
        else:
            self._read_prose(text, line)

    def _add(self, members: list[Written], text: str, line: int, bracketed: bool) -> None:
        section = self._current
        # ∅ is written alike among members that have brackets and among those that have none.
        is_neutral = bracketed and text == "∅"
        if not self._is_open or (section.bracketed == (not bracketed) and not is_neutral):
            if members:
                self._doubt(text, line)
            return
        section.members += members
        if not is_neutral:
            section.bracketed = bracketed
        if members:
            self.collapse_line = None

    def _doubt(self, text: str, line: int) -> None:
        is_instance = self._other_subject and not re.search(r"[?*∅]|\b(all|any)\b", text)
        if not (is_instance or self._other_hypotheses):
            cause = f"cannot tell whether {mention(text)} is a member: write it like the others"
            self._current.note_doubt(line, cause + ", or remove it")

    def _read_prose(self, text: str, line: int) -> None:
        self._drop_if_only_a_remark()
        self._is_open = False
        self._other_subject = self._other_subject or bool(OTHER_SUBJECT.search(text))
        self._other_hypotheses = bool(OTHER_HYPOTHESES.search(text))
        self._note_collapse(text, line)
        if step := _STEP.match(text):
            self._heading_steps = dict.fromkeys("SG", int(step[1]))

    def _note_collapse(self, text: str, line: int) -> None:
        statement = text if text.startswith("status") else text.partition("=")[0]
        is_names = text.startswith("attributes:")
        if _COLLAPSE.search(statement) and not _DENIAL.search(text) and not is_names:
            self.collapse_line = line
