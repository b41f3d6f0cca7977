"""The declarations of an ARFF file, from `@relation` to `@data`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from csp_vs.errors import InputError
from csp_vs.formats.source import located
from csp_vs.formats.syntax.arff_tokens import date_reader, tokens, unquoted
from csp_vs.formats.tables.grid import require_size
from csp_vs.runtime.budget import check_time
from csp_vs.text.cells import trim
from csp_vs.text.messages import mention


@dataclass(frozen=True)
class Declaration:
    line: int
    name: str
    #: One of nominal, numeric, string and date.
    type: str
    #: The values of a nominal attribute, still in their quotes.
    values: tuple[str, ...] = ()
    read_date: Callable[[str], str] | None = None

    @property
    def zero(self) -> str:
        """The cell that a sparse row leaves out."""
        if self.type == "nominal":
            return cell_of(self.values[0])
        return "1970-01-01" if self.type == "date" else "0"


def cell_of(token: str) -> str:
    """Only a `?` without quotes is missing. It becomes the empty cell."""
    return "" if token == "?" else unquoted(token)


def read_header(lines: Iterator[tuple[int, str]]) -> list[Declaration]:
    """Takes the lines up to `@data`, and leaves the rows."""
    declarations: dict[str, Declaration] = {}
    has_relation = False
    for line, text in lines:
        check_time()
        if not has_relation and text.lower().startswith("@relation"):
            has_relation = True
            continue
        with located(f"line {line}"):
            words = [token for token in tokens(text) if token]
            if not words:
                continue
            if not has_relation:
                raise InputError(f"ARFF starts with @relation, not {mention(words[0])}")
            if words[0].lower() == "@data":
                if words[1:] or not declarations:
                    raise InputError("@data stands alone on its line, after the attributes")
                return list(declarations.values())
            if words[0].lower() != "@attribute":
                raise InputError(f"expected @attribute or @data, found {mention(words[0])}")
            declaration = _declaration(line, words[1:])
            if declaration.name in declarations:
                raise InputError(f"two attributes are named {mention(declaration.name)}")
            declarations[declaration.name] = declaration
            require_size(0, len(declarations))
    raise InputError("this ARFF file ends before its @data line")


def without_weight(words: list[str]) -> list[str]:
    """A row or an attribute may end in a weight, such as `{2}`. It does not change S or G."""
    if len(words) < 4 or words[-3] != "{" or words[-1] != "}":
        return words
    try:
        float(words[-2])
    except ValueError:
        raise InputError(f"the weight {mention(words[-2])} is not a number") from None
    return words[:-3]


def _declaration(line: int, words: list[str]) -> Declaration:
    if len(words) < 2 or words[0] in ("{", "}"):
        raise InputError("@attribute needs a name and a type")
    name = trim(unquoted(words[0]))
    keyword, *rest = without_weight(words[1:])
    keyword = keyword.lower()
    if keyword == "{":
        values = rest[:-1]
        if rest[-1:] != ["}"] or not values or "{" in values or "}" in values:
            raise InputError(f"the values of {mention(name)} must be one list, such as {{a, b}}")
        return Declaration(line, name, "nominal", tuple(values))
    if keyword == "relational":
        raise InputError(f"{mention(name)} is relational, which is not supported: flatten it first")
    # Weka passes over a range, as in `integer [0,9]`, and does not hold the cells to it.
    base, bracket, _ = keyword.partition("[")
    is_range = bool(bracket) or "".join(rest).startswith(("[", "("))
    if base in ("numeric", "real", "integer") and (is_range or not rest):
        return Declaration(line, name, "numeric")
    if keyword == "string" and not rest:
        return Declaration(line, name, "string")
    if keyword == "date" and len(rest) <= 1:
        java_format = unquoted(rest[0]) if rest else None
        return Declaration(line, name, "date", read_date=date_reader(java_format))
    raise InputError(
        f"{mention(' '.join(words[1:]))} is not a type for {mention(name)}: use numeric, string,"
        " date or {values}, and quote a name or date format that has spaces"
    )
