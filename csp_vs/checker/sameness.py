"""Whether a problem and a claim are those of a certificate. A difference is given in words."""

from collections import Counter
from decimal import Decimal

import numpy as np

from csp_vs.model.claim import Claim
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.runtime.budget import timed
from csp_vs.text.messages import counted, mention


def claim_difference(proved: Claim, given: Claim) -> str | None:
    """For two claims that have passed inspection, with one cap, of which the first is complete.

    Each given member but ∅ belongs to its boundary, and none is there twice. So if there are as
    many, they are the same ones, however they are written, ordered or factored. Members above the
    cap are left out, since of those the proved claim need not have all.
    """
    if len(given.S) != len(proved.S):
        return f"its S has {counted(len(proved.S), 'member')}, and not {len(given.S):,}"
    if "G" not in given.boundaries:
        return None
    own, other = (claim.G_size - claim.longer_members for claim in (proved, given))
    if own != other:
        within = "" if proved.max_literals is None else f" up to size {proved.max_literals}"
        return f"its G has {counted(own, 'member')}{within}, and not {Decimal(other):,f}"
    return None if given.empties == proved.empties else "its G has other members"


def problem_difference(proved: Problem, given: Problem) -> str | None:
    """The order of the rows does not count."""
    if given.terms is not None:
        return "the certificate is about conjunctions, and not DNF"
    if how := _attribute_difference(proved.language, given.language):
        return how
    if len(given) != len(proved):
        return f"the certificate has {counted(len(proved), 'row')}, and not {len(given):,}"
    if how := _value_difference(proved.language, given.language):
        return how
    if (row := _first_other_row(proved, given.over(proved.language))) is not None:
        return f"row {row + 1} has other cells or another label than the certificate has"
    if given.thresholds != proved.thresholds:
        least, most = proved.thresholds
        return f"the certificate has --min-positives {least} and --max-negatives {most}"
    return None


def _attribute_difference(proved: Language, given: Language) -> str | None:
    if len(given) != len(proved):
        return f"the certificate has {counted(len(proved), 'attribute')}, and not {len(given):,}"
    for number, (own, other) in enumerate(zip(proved, given), 1):
        name = mention(own.name)
        if own.name != other.name:
            return f"attribute {number} is {name} in the certificate, and not {mention(other.name)}"
        if own.kind != other.kind:
            return f"{name} has the kind {own.kind} in the certificate, and not {other.kind}"
        if own.declared != other.declared:
            how = "declared" if own.declared else "inferred"
            return f"the values of {name} are {how} in the certificate, but not here"
    return None


def _value_difference(proved: Language, given: Language) -> str | None:
    for own, other in timed(zip(proved, given)):
        schemas = [own.to_schema(), other.to_schema()]
        if not own.declared:
            # Inferred values are in the order of the rows, and a number has many spellings.
            for schema, attribute in zip(schemas, (own, other)):
                schema["values"] = Counter(map(own.point, attribute.values))
        if schemas[0] != schemas[1]:
            return f"{mention(own.name)} has other values in the certificate"
    return None


def _first_other_row(proved: Problem, given: Problem) -> int | None:
    """The two have one language, and equally many rows."""
    own, others = (np.column_stack([p.points, p.labels]) for p in (proved, given))
    if np.array_equal(own, others):
        return None
    unmatched = Counter(row.tobytes() for row in timed(own))
    for index, row in enumerate(timed(others)):
        unmatched[row.tobytes()] -= 1
        if unmatched[row.tobytes()] < 0:
            return index
    return None
