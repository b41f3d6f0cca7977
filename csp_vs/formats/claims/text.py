"""Claims as textbooks and other programs print them: which lists count, and what is in them."""

import re
from functools import partial
from typing import Any

from csp_vs.errors import InputError
from csp_vs.formats.claims.brackets import Written
from csp_vs.formats.claims.draft import Draft, Listed
from csp_vs.formats.claims.members import MemberReader
from csp_vs.formats.claims.positional import Member
from csp_vs.formats.claims.sections import Section, Sections
from csp_vs.formats.claims.syntax import GROUP
from csp_vs.formats.source import located
from csp_vs.model.problem import Problem
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import mention


def parse(text: str, problem: Problem) -> Draft:
    sections = Sections(text, problem)
    lists: dict[str, list[Section]] = {}
    steps: dict[int, dict[str, Section]] = {}
    for section in sections.labelled:
        assert section.label is not None
        lists.setdefault(section.label.boundary, []).append(section)
        for number in _numbers(section) or [section.step]:
            if number is not None:
                steps.setdefault(number, {})[section.label.boundary] = section
    has_earlier = any(len(own) > 1 for own in lists.values())
    extras = dict(sections.stated)
    if sections.passed_over:
        first, end = sections.passed_over[0], sections.passed_over[-1]
        extras[f"line {first}" if first == end else f"lines {first} to {end}"] = ""
    cap = None
    if sections.collapse_line and (not lists or has_earlier or steps):
        S, factors = Listed([]), [Listed([])]
    else:
        final = (
            _final_lists(lists, problem) if lists else _unlabelled(text, sections.preamble, problem)
        )
        # In a trace, what comes before the first label belongs to an earlier step.
        if lists and not has_earlier:
            _require_no_member(sections.preamble)
        extras |= {f"{name}_size": own.size for name, own in final.items() if own.size}
        last = _draft(final, problem)
        S, factors, cap = last.S, list(last.factors), last.max_literals
        if sections.collapse_line and (S.members or any(G.members for G in factors)):
            raise InputError(f"line {sections.collapse_line}: a collapse is claimed, and so is S")
    readers = {n: partial(_draft, own, problem.select(slice(n))) for n, own in steps.items()}
    return Draft(S, factors, extras, steps=readers, has_earlier_lists=has_earlier, max_literals=cap)


def _require_no_member(preamble: Section) -> None:
    if preamble.members:
        line = preamble.members[0].line
        preamble.note_doubt(line, "this could be a member, but no `S:` or `G:` is above it")
    if preamble.doubt:
        raise InputError(preamble.doubt)


def _has_one_S(problem: Problem) -> bool:
    """Whether S has at most one member, as in the candidate elimination that traces come from."""
    return problem.terms is None and not problem.is_tolerant


def _numbers(section: Section) -> tuple[int, ...]:
    return section.label.numbers if section.label else ()


def _no_S() -> InputError:
    return InputError("found no S: start each boundary with a line `S:` or `G:`")


def _unlabelled(text: str, preamble: Section, problem: Problem) -> dict[str, Section]:
    """What `print(S); print(G)` gives: two lines, of which the second is a list of hypotheses."""
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) != 2 or preamble.doubt or not all(line[0] in "[{(<⟨" for _, line in lines):
        raise _no_S()
    S, G = (
        Section(None, n, members=[m for m in preamble.members if m.line == n]) for n, _ in lines
    )
    has_too_many = len(S.members) > 1 and not problem.is_tolerant
    if has_too_many or (G.members and GROUP.match(lines[1][1])):
        raise _no_S()
    return {"S": S, "G": G}


def _final_lists(lists: dict[str, list[Section]], problem: Problem) -> dict[str, Section]:
    """The last list of each boundary or, if that is numbered, the one with the highest number."""
    if "S" not in lists:
        raise _no_S()
    final = {}
    for name, own in lists.items():
        if _numbers(own[-1]):
            final[name] = max(reversed(own), key=lambda section: max(_numbers(section), default=-1))
        else:
            final[name] = own[-1]
            _require_no_rival(own, problem)
    if "G" not in lists and _has_one_S(problem) and len(final["S"].members) > 1:
        raise InputError(
            f"line {final['S'].members[1].line}: a second member of S could be a later step,"
            " or be meant for G: give the final S alone, or add a line `G:`"
        )
    last_steps = {max(_numbers(section), default=None) for section in final.values()}
    for name, section in final.items():
        others = [s.line for other in lists.keys() - {name} for s in lists[other]]
        series = [s.line for s in lists[name] if _numbers(s) and s.line < section.line]
        in_a_row = series and not any(series[-1] <= line <= section.line for line in others)
        if _numbers(section) and in_a_row and (len(last_steps) > 1 or problem.is_tolerant):
            raise InputError(
                f"line {section.line}: numbered labels could be members or steps:"
                f" list the final {name} alone"
            )
    return final


def _require_no_rival(own: list[Section], problem: Problem) -> None:
    """A list replaces a different one only if its label makes it plainly a later state."""
    if len(own) == 1:
        return
    finals = [section for section in own[:-1] if section.label and section.label.is_final]
    before, last = (finals or own[:-1])[-1], own[-1]
    assert before.label is not None and last.label is not None
    is_later_state = last.label.is_final or before.label.words == last.label.words
    is_trace = _numbers(before) or last.step is not None or "initial" in before.label.words
    if is_later_state or (is_trace and not finals):
        return
    name = last.label.boundary
    if _listed(before, name, problem).members != _listed(last, name, problem).members:
        raise InputError(f"lines {before.line} and {last.line} both give {name}: keep one")


def _draft(lists: dict[str, Section], problem: Problem) -> Draft:
    listed = {name: _listed(section, name, problem) for name, section in lists.items()}
    # Once a row is positive, ∅ is no hypothesis worth claiming: `G = ∅` says that G is empty.
    if "G" in lists and problem.labels.any() and _is_empty_set(lists["G"]):
        listed = {n: Listed([]) if _is_empty_set(lists[n]) else listed[n] for n in lists}
    factors = [listed["G"]] if "G" in listed else []
    cap = lists["G"].max_literals if "G" in lists else None
    return Draft(listed.get("S", Listed([])), factors, states_S="S" in listed, max_literals=cap)


def _is_empty_set(section: Section) -> bool:
    is_bare = not section.bracketed and [member.terms for member in section.members] == [["∅"]]
    return not section.doubt and (is_bare or not section.members)


def _listed(section: Section, boundary: str, problem: Problem) -> Listed:
    if section.doubt:
        raise InputError(section.doubt)
    reader = MemberReader(problem, boundary)
    members: list[Any] = []
    for written in section.members:
        check_time()
        with located(f"line {written.line}"):
            if (boundary == "G" or problem.is_tolerant) and not section.bracketed:
                _require_one_member(written, section, reader)
            terms = [_term(term, reader) for term in written.terms]
        members.append(terms[0] if problem.terms is None else terms)
    if section.repeat and _has_one_S(problem):
        line, count = section.repeat
        if _could_be_later_step(members[:count], members[count:], boundary):
            raise InputError(
                f"line {line}: the lines labelled {boundary} could be members or steps:"
                f" number the steps, or list the final {boundary} alone"
            )
    return Listed(members, [written.line for written in section.members].__getitem__)


def _could_be_later_step(earlier: list[Member], later: list[Member], boundary: str) -> bool:
    """S has one member at each step, and each member of G refines one of the step before."""
    if not earlier:
        return False
    if boundary == "S" or not later or later[0] is None:
        return True
    return any(member is not None and _could_refine(later[0], member) for member in earlier)


def _could_refine(later: dict[str, Any], earlier: dict[str, Any]) -> bool:
    """Two plain values must be the same. A range or a set is given the benefit of the doubt."""
    return all(
        name in later and (not isinstance(constraint, str) or later[name] == constraint)
        for name, constraint in earlier.items()
    )


def _require_one_member(written: Written, section: Section, reader: MemberReader) -> None:
    text = written.terms[0]
    has_two_joints = "," in text and "∧" in text
    if reader.is_named(text) and (has_two_joints or re.search(r"[∨;]| or ", text)):
        raise InputError(f"{mention(text)} may be several members: give one a line")
    if reader.is_named(text) and written.line == section.line and "," in text:
        raise InputError(f"{mention(text)} may be one member or several: put each in ⟨⟩")


def _term(text: str, reader: MemberReader) -> Member:
    if text == "∅":
        return None
    if GROUP.fullmatch(text):
        return reader.from_text(text[1:-1], bracket=text[0])
    return reader.from_text(text)
