"""Cutting a text into labelled lists of members, and the other text between them.

Text is passed over only if it plainly cannot be a member, or is plainly about something else.
All other text joins the open list, or else is recorded as that list's doubt. A doubt
is an error only if the list is needed, so a program may print what it likes in earlier steps.
"""

import re
from dataclasses import dataclass, field

from csp_vs.formats.claims.brackets import Written, in_brackets, next_label, split_comment
from csp_vs.formats.claims.headings import Subject, names_boundary, subject_of
from csp_vs.formats.claims.labels import Label, find_label
from csp_vs.formats.claims.members import MemberReader
from csp_vs.formats.claims.prose import Prose, could_be_member, has_a_constraint
from csp_vs.formats.claims.statements import read_statement, stated_size
from csp_vs.formats.claims.syntax import GROUP, numbered_lines
from csp_vs.model.problem import Problem
from csp_vs.text.messages import mention

_OPENINGS = tuple("<⟨〈[({")
#: A line that only divides the text, or fences it.
_RULE = re.compile(r"[-=_~#─]*|\*{4,}|`{3}\w*")
#: The ways to write a list that has no members.
_NOTHING = re.compile(
    r"(?i)[\s{}\[\]()]*+(|set|empty( set)?|none|collapsed|\d+ (members?|hypothes[ie]s):?)"
    r"[\s{}\[\]().,;]*"
)
_CUT_SHORT = re.compile(r"(?:^|[\s,])(?:…|\.\.\.)(?:$|[\s,\]}])|\band [\d,]+ more|^etc\b")
_CAP = re.compile(r"\(only members with at most (\d[\d,]{0,12}) constraints?\)")
_COLLAPSE = re.compile(r"(?i)\bcollapse[sd]\b|version space is empty|no consistent hypothes")
#: With these, a line that mentions a collapse does not claim one.
_DENIAL = re.compile(r"(?i)\b(not|never|false|none|if)\b|: ?no$")
_STEP = re.compile(
    r"(?i)\W*(?:after |processing |for )?(?:training )?"
    r"(?:step|row|example|instance|iteration) ?#?(\d{1,9})\b"
)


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
    #: The line on which its label last came again, and how many members it had by then.
    repeat: tuple[int, int] | None = None
    #: The number of members that its label states.
    size: str | None = None
    #: The most constraints that a member has, if its label says that longer ones are left out.
    max_literals: int | None = None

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
        #: What lines such as `status: open` state, under the keys of a JSON claim.
        self.stated: dict[str, str] = {}
        #: The lines of hypotheses that were passed over for the heading above them.
        self.passed_over: list[int] = []
        self._prose = Prose(self._reader)
        self._is_open = True
        #: Whether an instance or a step's heading has come since the last label.
        self._is_new_step = False
        self._subject: Subject | None = None
        self._heading_steps: dict[str, int] = {}
        for number, line in numbered_lines(text):
            self._read_line(line, number)
        self._drop_if_only_a_remark()

    def _read_line(self, text: str, line: int) -> None:
        if _RULE.fullmatch(text):
            return
        stated = read_statement(text, line, self._reader.language)
        if stated is not None:
            self.stated |= stated
            self._read_prose("", line)
            self._is_new_step = True
            if stated.get("status") == "collapsed":
                self.collapse_line = line
            return
        label = find_label(text)
        if label is None or self._is_member_like_a_label(text, label):
            self._read_unlabelled(text, line)
            return
        # A line may hold both boundaries, as in `S: <a, b>; G: <a, ?>`.
        while label:
            head = text[: label.end]
            if not label.is_plain and self._prose.holds_member(head.rstrip(":=->→ ")):
                self._doubt(text, line)
                return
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
        if is_repeat and not self._is_new_step:
            self._current.repeat = (line, len(self._current.members))
        else:
            step = None if label.is_final else self._heading_steps.pop(label.boundary, None)
            self._current = Section(label, line, step)
            self._current.size = stated_size(text)
            self.labelled.append(self._current)
        cap = _CAP.search(text, 0, label.end)
        if cap and label.boundary == "G":
            self._current.max_literals = int(cap[1].replace(",", ""))
        elif "(only" in text[: label.end]:
            self._current.note_doubt(line, f"this is only a part of {label.boundary}")
        self._is_open, self._is_new_step, self._subject = True, False, None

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
        is_heading = colon and (subject_of(heading) or _STEP.match(heading))
        if not GROUP.fullmatch(text) and self._prose.is_labelled_instance(text):
            subject = self._subject
            self._read_prose(heading, line)
            self._note_collapse(text, line)
            self._subject, self._is_new_step = subject, True
        elif is_heading and not self._prose.holds_member(heading + colon):
            self._read_prose(heading, line)
            self._note_collapse(text, line)
            self._read_after_heading(rest.strip(), line)
        else:
            self._read_members(text, line, after_label=False)

    def _read_after_heading(self, text: str, line: int) -> None:
        """The rest of a line such as `Step 2: S = ...`."""
        start, label = 0, find_label(text)
        if label is None:
            start, label = next_label(text)
        if label and text[start + label.end :].lstrip().startswith(_OPENINGS):
            self._require_no_member(text[:start], line)
            self._read_line(text[start:].strip(), line)
        else:
            self._require_no_member(text, line)

    def _require_no_member(self, text: str, line: int) -> None:
        if self._prose.holds_member(text) or could_be_member(text, self._reader):
            self._doubt(text, line)

    def _read_members(self, text: str, line: int, after_label: bool) -> None:
        section = self._current
        listed, comment = split_comment(text)
        if comment and self._prose.holds_member(comment):
            self._doubt(text, line)
        members = in_brackets(listed, line, self._is_dnf)
        if members is not None:
            self._add(members, text, line, bracketed=True)
            return
        bare = re.sub(r"^(?:\d+[.)]|[-•]) ", "", text).strip("{}")
        is_among_bare = self._is_open and section.label is not None and not section.bracketed
        follows_plain_label = after_label and section.label and section.label.is_plain
        if (
            subject_of(text)
            and not after_label
            and not has_a_constraint(bare, self._reader)
            and not self._prose.holds_member(text)
        ):
            self._read_prose(text, line)
        elif _NOTHING.fullmatch(text) and "..." not in text:
            if text.isalpha():
                section.bracketed = True  # A word such as `none` stands for the whole list.
        elif _CUT_SHORT.search(text) and self._is_open:
            section.note_doubt(line, "the list is cut short: give all of it, with --limit 0")
        elif could_be_member(bare, self._reader, is_among_bare) and not GROUP.search(bare):
            if after_label or has_a_constraint(bare, self._reader):
                self._add([Written(line, [bare])], text, line, bracketed=False)
            else:
                self._doubt(text, line)
        elif follows_plain_label or self._prose.holds_member(text):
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
        subject = None if names_boundary(GROUP.sub("", text)) else self._subject
        if subject is Subject.HYPOTHESES:
            self.passed_over.append(line)
        elif subject is None or not self._prose.holds_only_instances(text):
            cause = f"cannot tell whether {mention(text)} is a member: write it like the others"
            self._current.note_doubt(line, cause + ", or remove it")

    def _read_prose(self, text: str, line: int) -> None:
        self._drop_if_only_a_remark()
        self._is_open = False
        self._subject = subject_of(text)
        self._is_new_step = self._is_new_step or bool(self._subject or _STEP.match(text))
        self._note_collapse(text, line)
        if step := _STEP.match(text):
            self._heading_steps = dict.fromkeys("SG", int(step[1]))

    def _note_collapse(self, text: str, line: int) -> None:
        if _COLLAPSE.search(text.partition("=")[0]) and not _DENIAL.search(text):
            self.collapse_line = line
