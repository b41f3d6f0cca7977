"""Cells in single quotes, as Weka, SQL and Python write them, told from apostrophes."""

import re

from csp_vs.formats.tables.grid import Grid
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import mention, needs_spreadsheet_guard
from csp_vs.text.numbers import parse_number


def double_quoted(text: str, separator: str) -> str:
    """The text with each cell that is wholly in single quotes put in double quotes instead."""
    edge = r" \t" if separator == " " else re.escape(separator)
    padding = "" if separator == " " else " *+"
    # A cell in double quotes is matched too, so that nothing inside it is taken for a cell.
    cell = re.compile(
        rf"""(?<![^{edge}\n]){padding}(?:"(?:[^"]|"")*+"|"""
        rf"""'((?:''|\\'(?![{edge}\n])|[^'\n]|(?<=\w)'(?=\w))*+)'{padding}(?![^{edge}\n]))"""
    )

    def requote(found: re.Match[str]) -> str:
        check_time()
        if found[1] is None:
            return found[0]
        return '"' + found[1].replace("''", "'").replace("\\'", "'").replace('"', '""') + '"'

    return cell.sub(requote, text)


def opens_quote(text: str) -> bool:
    """The `'` that guards a formula in a CSV file of ours opens nothing."""
    return text.startswith("'") and not needs_spreadsheet_guard(text[1:])


def are_quotes(plain: Grid, quoted: Grid) -> bool:
    """Whether to prefer the reading with single quotes to the one with apostrophes."""
    plain_lengths, quoted_lengths = (len(set(grid.lengths.tolist())) for grid in (plain, quoted))
    if plain_lengths != quoted_lengths:
        return quoted_lengths < plain_lengths
    if not any(map(_is_enclosed, plain.texts)):
        return False
    if plain.width != quoted.width:
        return True
    body = plain.select(slice(1, None))
    return all(_is_quoted_throughout(body, at) for at in range(body.width))


def _is_enclosed(text: str) -> bool:
    return len(text) > 1 and opens_quote(text) and text.endswith("'")


def _is_quoted_throughout(body: Grid, column: int) -> bool:
    """Programs quote every word of a column, or just those that need it. People do neither."""
    texts, which = body.column(column)
    bare = {text for text in texts if not text.startswith("'")}
    needless = [x for x in texts if _is_enclosed(x) and not re.search(r"[\s'\"%]", x[1:-1])]
    for text in needless:
        if text[1:-1] in bare:
            raise body.error_at(
                which,
                texts.index(text),
                f"{mention(text[1:-1])} stands with and without single quotes:"
                " quote both or neither, or rename one",
            )
    words = bare - {"", "?", "NULL", "None", "NA", "nan"}
    return not needless or all(parse_number(text) is not None for text in words)
