"""`--min-positives` and `--max-negatives`: a count, or a share such as `5%`."""

import re
from fractions import Fraction
from numbers import Integral

from csp_vs.errors import InputError
from csp_vs.model.tolerance import Amount, Tolerance
from csp_vs.text.messages import mention

_AMOUNT = re.compile(
    r"(?P<count>\d{1,18})|(?P<percent>\d{1,3}(\.\d{0,18})?|\.\d{1,18}) ?%", re.ASCII
)


def read_tolerance(min_positives: object, max_negatives: object) -> Tolerance:
    least = None if min_positives is None else _amount("--min-positives", min_positives)
    if least == 0:
        raise InputError("--min-positives must be above 0: a member covers some positive row")
    most = 0 if max_negatives is None else _amount("--max-negatives", max_negatives)
    return Tolerance(least, most)


def _amount(option: str, given: object) -> Amount:
    """A decimal such as 0.5 is refused, since it could be a share or a percentage."""
    found = _AMOUNT.fullmatch(str(given).strip()) if isinstance(given, str | Integral) else None
    if found and found["count"]:
        return int(found["count"])
    if found and Fraction(found["percent"]) <= 100:
        return Fraction(found["percent"]) / 100
    raise InputError(f"{option} takes a count, or a share such as 5%, not {mention(given)}")
