"""What a verdict covers, in words."""

from csp_vs.model.claim import Claim, Stated
from csp_vs.text.messages import counted, listing

WHOLE = "S and G"


def scope_of(claim: Stated, steps_checked: int | None = None) -> str:
    scope = WHOLE if "G" in claim.boundaries else "S alone"
    if isinstance(claim, Claim) and claim.max_literals is not None:
        scope = f"S, and the members of G with at most {counted(claim.max_literals, 'constraint')}"
        if claim.longer_members:
            longer = counted(claim.longer_members, "longer member")
            scope += f"; {longer} checked to belong in G, which may have others"
    if steps_checked is not None:
        scope += f", and {counted(steps_checked, 'numbered step')}"
    elif isinstance(claim, Claim) and claim.steps:
        scope += "; only the last step was checked (--trace checks each)"
    elif claim.has_earlier_lists:
        scope += "; only the last list of each was checked"
    if unchecked := [key for key in claim.unchecked if key != "trace"]:
        scope += f"; not checked: {listing(unchecked)}"
    return scope
