"""Three-valued answers from two searches: for a member that covers, and for one that rejects."""

from collections.abc import Callable

import numpy as np

from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import Label, label_of
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.space.interface import Answers, Query, Reason

#: `find(instance, covers)` gives a hypothesis that covers, or else one that rejects, the instance.
Find = Callable[[Ints, bool], Hypothesis | Dnf | None]


def answers(find: Find, query: Query) -> Answers:
    known: dict[bytes, tuple[int, Reason]] = {}
    labels, reasons = [], []
    for instance in query.instances:
        key = instance.tobytes()
        if key not in known:
            known[key] = _answer(find, instance)
        label, reason = known[key]
        labels.append(label)
        reasons.append(reason)
    return Answers(np.array(labels, np.int64), reasons=reasons if query.reasons else None)


def _answer(find: Find, instance: Ints) -> tuple[int, Reason]:
    check_time()
    accepting, rejecting = find(instance, True), find(instance, False)
    label = label_of(accepting is not None, rejecting is not None)
    reason = Reason(None, accepting, rejecting) if label == Label.UNKNOWN else Reason()
    return list(Label).index(label), reason
