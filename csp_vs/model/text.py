"""The names of `csp_vs.text`, for the modules that still import them from here."""

from csp_vs.text.cells import cell_text, fold, normal_form, trim
from csp_vs.text.messages import (
    counted,
    digits,
    listing,
    mention,
    needs_spreadsheet_guard,
    printable,
    quote,
)
from csp_vs.text.numbers import parse_number

__all__ = [
    "cell_text",
    "counted",
    "digits",
    "fold",
    "listing",
    "mention",
    "needs_spreadsheet_guard",
    "normal_form",
    "parse_number",
    "printable",
    "quote",
    "trim",
]
