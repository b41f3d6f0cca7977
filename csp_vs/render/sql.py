"""Rules as one SQL `CASE` expression, which in SQLite gives each row the class that `predict` does.

A column may hold text, as after importing a CSV file, or numbers. NULL and the marks of a missing
cell satisfy no constraint. Users' text appears only inside quotes, and never in a comment.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from csp_vs.errors import InputError, Unsupported
from csp_vs.model.attribute import Attribute
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.kinds.interval import Interval
from csp_vs.render import sql_times
from csp_vs.runtime.budget import timed
from csp_vs.text.cells import fold, normal_form
from csp_vs.text.messages import mention
from csp_vs.text.numbers import parse_number
from csp_vs.text.spelling import Spelling

_OPERATORS = {"ge": ">=", "gt": ">", "le": "<=", "lt": "<"}
#: Each AND of a chain is one level deeper, and SQLite allows 1,000. Longer chains are grouped.
_LONGEST_CHAIN = 100


@dataclass(frozen=True)
class Cells:
    """How the table's cells are written."""

    spelling: Spelling
    #: By attribute, the other spellings of its values that the examples had.
    spellings: Mapping[str, Sequence[str]]
    has_decimal_commas: bool


def case_expression(rules: Iterable[tuple[Hypothesis, str]], default: str, cells: Cells) -> str:
    branches = [
        f"  WHEN {_condition(hypothesis, cells)}\n    THEN {_text(label)}\n"
        for hypothesis, label in timed(rules)
    ]
    # A CASE must have a branch.
    body = "".join(branches) or "  WHEN 1 = 0 THEN NULL\n"
    return f"CASE\n{body}  ELSE {_text(default)}\nEND\n"


def _condition(hypothesis: Hypothesis, cells: Cells) -> str:
    tests = []
    for at, constraint in hypothesis.constraints.items():
        attribute = hypothesis.language[at]
        if isinstance(attribute, Interval) and attribute.on_scale:
            tests.append(_range_test(attribute, constraint, cells))
        else:
            tests.append(_value_test(attribute, constraint, cells))
    joiner = "\n   AND "
    while len(tests) > _LONGEST_CHAIN:
        starts = range(0, len(tests), _LONGEST_CHAIN)
        tests = [f"({joiner.join(tests[at : at + _LONGEST_CHAIN])})" for at in starts]
    return joiner.join(tests) or "1 = 1"


def _range_test(attribute: Interval, constraint: int, cells: Cells) -> str:
    column = _name(attribute.name)
    bounds = [(_OPERATORS[bound], value) for bound, value in attribute.to_json(constraint).items()]
    if attribute.numeric:
        # Without the cast, a column of text would put 10 before 9.
        number = f"REPLACE({column}, ',', '.')" if cells.has_decimal_commas else column
        tests = [f"CAST({number} AS NUMERIC) {operator} {value}" for operator, value in bounds]
    else:
        tests = [sql_times.within(column, attribute.scale, bounds)]
    return " AND ".join([_is_present(attribute, cells), *tests])


def _value_test(attribute: Attribute, constraint: int, cells: Cells) -> str:
    """A constraint that accepts values never seen is written as the values that it rejects."""
    column = _name(attribute.name)
    is_negated = bool(constraint >> len(attribute.values))
    listed = attribute.every_point ^ constraint if is_negated else constraint
    texts = _texts_on(listed, attribute, cells)
    ways = [*_as_text(column, texts, attribute, cells), *_as_numbers(column, texts, attribute)]
    test = ways[0] if len(ways) == 1 else f"({' OR '.join(ways) or '1 = 0'})"
    if is_negated:
        return f"{_is_present(attribute, cells)} AND NOT {test}"
    marks = {mark.lower() for mark in cells.spelling.missing}
    if any(text.lower() in marks for text in texts):
        return f"{_is_present(attribute, cells)} AND {test}"
    return test


def _texts_on(points: int, attribute: Attribute, cells: Cells) -> list[str]:
    """The spellings that the reader puts on these points, as far as they can be listed."""
    candidates = []
    for text in (*attribute.values, *cells.spellings.get(attribute.name, ())):
        plain = normal_form(text)
        candidates += [text, plain, f"{plain}.", f"{plain}.0"]
        if not text.isascii():
            # SQLite's LOWER knows only ASCII letters.
            cased = [text, text.lower(), text.upper(), text.title(), text.capitalize()]
            candidates += [*cased, text.casefold(), *(normalize("NFD", x) for x in cased)]

    def is_on_points(text: str) -> bool:
        try:
            return bool(points >> cells.spelling.point(attribute, text) & 1)
        except InputError:
            return False

    return list(filter(is_on_points, dict.fromkeys(candidates)))


def _as_text(column: str, texts: list[str], attribute: Attribute, cells: Cells) -> list[str]:
    """Case is ignored unless the user, or a domain with both `Aa` and `aa`, says that it counts."""
    ignores_case = cells.spelling.case != "sensitive" and any(x.lower() != x.upper() for x in texts)
    in_any_case, exact = [], []
    for text in texts:
        if ignores_case and len(attribute.spellings.get(fold(text), ())) == 1:
            in_any_case.append(_ascii_lower(text))
        else:
            exact.append(text)
    lists = {f"LOWER(TRIM({column}))": in_any_case, f"TRIM({column})": exact}
    return [f"{cell} IN {_list(listed)}" for cell, listed in lists.items() if listed]


def _as_numbers(column: str, texts: list[str], attribute: Attribute) -> list[str]:
    """Tests for values whose spelling a numeric column loses, such as `007` or `True`."""
    tests = []
    # Compared with a bare column, a text is converted just as the column's own cells were.
    respelled = [x for x in texts if _is_respelled(x)]
    if respelled:
        tests.append(f"{column} IN {_list(respelled)}")
    for word, number in (("True", "1"), ("False", "0")):
        if word in texts and number not in attribute.values:
            tests.append(f"(TYPEOF({column}) = 'integer' AND {column} = {number})")
    return tests


def _is_respelled(text: str) -> bool:
    """Whether SQLite, which prints 15 digits and has its own exponents, may print it otherwise."""
    number = parse_number(text)
    if number is None:
        return False
    return str(number) != text.removesuffix(".0") or "e" in text or len(text) > 15


def _is_present(attribute: Attribute, cells: Cells) -> str:
    column, marks = _name(attribute.name), cells.spelling.marks(attribute)
    test = f"TRIM({column}) NOT IN {_list(marks)}"
    numbers = [mark for mark in marks if parse_number(mark) is not None]
    # A column of reals prints the mark -999 as -999.0.
    return f"{test} AND {column} NOT IN {_list(numbers)}" if numbers else test


def _ascii_lower(text: str) -> str:
    return text.encode().lower().decode()


def _list(texts: Iterable[str]) -> str:
    return f"({', '.join(map(_text, dict.fromkeys(texts)))})"


def _text(text: str) -> str:
    return _quoted(text, "'")


def _name(name: str) -> str:
    return _quoted(name, '"')


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise Unsupported(f"SQL cannot hold the null character in {mention(text)}")
    return quote + text.replace(quote, 2 * quote) + quote
