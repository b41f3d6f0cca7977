"""Reading the text of a DRAT proof. Deletions and comments are passed over."""

import numpy as np

from csp_vs.runtime.bits import Ints
from csp_vs.runtime.instructions import helper, pointer
from csp_vs.runtime.kernel import Kernel

#: Nine digits at most, so that no number overflows.
_MOST_DIGITS = 9
_SPACE, _TAB, _NEWLINE, _RETURN, _MINUS, _ZERO, _NINE, _DELETION, _COMMENT = b" \t\n\r-09dc"


def read_clauses(variables: int, formula: Ints, drat: bytes) -> Ints | None:
    """The formula's clauses and then the proof's, each closed by 0. None if either is malformed.

    Variable v becomes 2v and its negation 2v + 1, so that `^ 1` negates.
    """
    text = np.frombuffer(drat, np.uint8)
    # A number takes two bytes at least, with the space after it.
    literals = np.empty(len(formula) + len(text) // 2 + 1, np.int64)
    length = _read.pick(len(formula) + 2 * len(text))(variables, formula, text, literals)
    return literals[:length] if length > 0 and literals[length - 1] == 0 else None


@Kernel
def _read(variables: int, formula: Ints, text: Ints, literal_array: Ints) -> int:
    """Gives the number of literals written, or -1 for a stray character or variable."""
    numbers, characters, literals = pointer(formula), pointer(text), pointer(literal_array)
    length, at, end = len(formula), 0, len(text)
    for place in range(length):
        if abs(numbers[place]) > variables:
            return -1
        literals[place] = 2 * abs(numbers[place]) + (numbers[place] < 0)
    while at < end:
        character = characters[at]
        if _is_space(character):
            at += 1
        elif character in (_DELETION, _COMMENT):
            while at < end and characters[at] != _NEWLINE:
                at += 1
        else:
            is_negated = character == _MINUS
            first = at = at + is_negated
            variable = 0
            while at < min(end, first + _MOST_DIGITS) and _ZERO <= characters[at] <= _NINE:
                variable = 10 * variable + int(characters[at]) - _ZERO
                at += 1
            is_number = at > first and (at == end or _is_space(characters[at]))
            if not is_number or variable > variables or (is_negated and variable == 0):
                return -1
            literals[length] = 2 * variable + is_negated
            length += 1
    return length


@helper
def _is_space(character: int) -> bool:
    return character in (_SPACE, _NEWLINE, _TAB, _RETURN)
