"""The lines that `learn` prints above S and G, which a claim states as well as its members."""

import re

from csp_vs.errors import InputError
from csp_vs.formats.claims.syntax import GROUP, TOKEN, unquoted
from csp_vs.model.language import Language
from csp_vs.text import advice
from csp_vs.text.cells import fold
from csp_vs.text.messages import listing, quote

_STATUS = re.compile(r"(?i)status: *+(open|converged|collapsed)(?:, ([\d,]++ [a-z]++))?")
_SUMMARY = re.compile(
    r"([\d,]++) rows? \([\d,]++ positive, [\d,]++ negative\), [\d,]++ attributes?"
    r"(?:, [\d,]++ missing \w++)?"
)
_THRESHOLDS = re.compile(r"thresholds: at least ([\d,]++) positives?, at most ([\d,]++) negatives?")
#: These say how the result came about, and nothing about S or G.
_REMARK = re.compile(
    r"with no positive row and no schema, G covers only the values seen"
    r"|fewest terms: \d++(?: \(\d++ proved too few\))?|repair dropped [\d,]++ rows?[:\d, ]*+"
    r"|Find-S covers every positive, and [\d,]++ negatives?, with (?:⟨.*⟩|∅)"
)
_MEMBER = rf"(?:{GROUP.pattern}|∅)"
#: What a trace says that a row did. The lists below it are the step's claim.
_CHANGE = re.compile(
    r"(?:removed from [SG]|generalised in S|specialised in G): "
    rf"(?:{_MEMBER}(?: → {_MEMBER})?|… and [\d,]++ more)|S and G do not change"
)
_ATTRIBUTES = re.compile(r"(?i)(?:attributes|columns|features) *+[:=](.*)")
#: The size that a label gives its list, as in `G (2 members):`.
_SIZE = re.compile(r"[^<⟨〈\[{]*?[(:] ?(\d[\d,]*+) (?:members?|hypothes[ie]s)\b")


def read_statement(text: str, line: int, language: Language) -> dict[str, str] | None:
    """What the line states, under the keys of a JSON claim. None if it is no such line."""
    if status := _STATUS.fullmatch(text):
        stated = {"status": status[1].lower()}
        # Counting is no part of a proof, so the size gets a key that the scope names as unchecked.
        if status[2] and (stated["status"], status[2]) != ("converged", "1 hypothesis"):
            stated[status[2]] = status[2]
        return stated
    if summary := _SUMMARY.fullmatch(text):
        return {"rows": summary[1].replace(",", "")}
    if thresholds := _THRESHOLDS.fullmatch(text):
        least, most = (count.replace(",", "") for count in thresholds.groups())
        return {"min_positives": least, "max_negatives": most}
    if attributes := _ATTRIBUTES.fullmatch(text):
        return {} if _lists_attributes(attributes[1].strip(), line, language) else None
    is_remark = text in advice.LINES or _REMARK.fullmatch(text) or _CHANGE.fullmatch(text)
    return {} if is_remark else None


def _lists_attributes(text: str, line: int, language: Language) -> bool:
    """Members by position would mean something else under names in another order."""
    if text == ", ".join(map(quote, language.names)):
        return True
    tokens = TOKEN.findall(text.strip("[](){}"))
    words = list(map(unquoted, tokens))
    cells = " ".join(words).split(" , ") if "," in tokens else words
    names = list(map(fold, language.names))
    known = set(names)
    given = [name for name in map(fold, cells) if name in known]
    if given and given != names:
        raise InputError(
            f"line {line}: the table's attributes are {listing(language.names)}, in that order:"
            " give the claim and the table the same columns"
        )
    # The label's name may be listed too. Anything more could be a member.
    others = [cell for cell in cells if fold(cell) not in known]
    return bool(given) and len(others) <= 1 and all(map(str.isalnum, others))


def stated_size(text: str) -> str | None:
    size = _SIZE.match(text)
    return size[1].replace(",", "") if size else None
