"""Whether the first column is an id, and so no attribute."""

import re

from csp_vs.errors import InputError
from csp_vs.formats.options import Options
from csp_vs.formats.tables import layout
from csp_vs.formats.tables.columns import Columns
from csp_vs.formats.tables.domains import orders_numbers
from csp_vs.formats.tables.header import has_default_names
from csp_vs.text.cells import fold

#: `id`, `user_id` and `PassengerId`, but not `humid`. The last form is pandas' index, read back.
_SAYS_ID = re.compile(r"(?i:(.*[\W_])?id)|.*[a-z]I[dD]|Unnamed: 0")
#: Above running numbers these mean an id. They are compared without spaces and punctuation.
_COUNTER_NAMES = {
    *("", "no", "nr", "sno", "slno", "srno", "serial", "serialno", "idx", "编号", "序号"),
    *("example", "exampleno", "instance", "sample", "record", "obs", "rownames", "rowid"),
}


def is_id(columns: Columns, attributes: list[int], positives: int) -> bool:
    """Whether the first of these columns, which is the table's first, is an id."""
    body, options, column = columns.body, columns.options, attributes[0]
    if body.has_id is not None:
        return body.has_id
    name, declared = columns.names[column], options.declared.attributes
    if len(attributes) == 1 or fold(name) in map(fold, [*declared, *body.declared]):
        return False
    if not any(columns.names) and declared:
        return len(attributes) > len(declared) and layout.counts_up(body, column)
    if not any(columns.names) or has_default_names(body):
        return not orders_numbers(options) and layout.looks_like_id(body, column)
    if is_named_id(columns, column):
        return True
    if _is_id_name(name, options):
        return layout.counts_up(body, column)
    if orders_numbers(options) or not layout.looks_like_id(body, column):
        return False
    if _changes_boundaries(options, positives):
        raise InputError(
            f"column {columns.mention(column)} holds running numbers, so it may be an id or an"
            " attribute, and S and G depend on it. Say which with --id-column or --no-id-column"
        )
    return True


def is_named_id(columns: Columns, column: int) -> bool:
    """Whether the column's name says that it is an id, and each row has a cell of its own."""
    # Two cells often differ by chance, so it takes three to show that.
    rows = len(columns.body)
    says_id = _SAYS_ID.fullmatch(columns.names[column]) is not None
    return says_id and rows > 2 and len(columns.values(column)) == rows


def _is_id_name(name: str, options: Options) -> bool:
    bare = re.sub(r"[\W_]", "", fold(name))
    if bare == "index":
        # If numbers are read as ordered, an index may be a coordinate.
        return not orders_numbers(options)
    return bare in _COUNTER_NAMES or bool(_SAYS_ID.fullmatch(name))


def _changes_boundaries(options: Options, positives: int) -> bool:
    """Whether a hypothesis could constrain a column in which every row has its own value.

    One value cannot cover two positive rows, so S has `?` there, and so has all of G. A set of
    values or a disjunction can cover them.
    """
    return positives < 2 or not options.kind_class.is_plain or options.terms not in (None, 1)
