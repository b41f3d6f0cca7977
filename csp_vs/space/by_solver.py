"""Three-valued answers from two solver calls, for DNF and for hypotheses with errors."""

from collections.abc import Callable

from csp_vs.model.dnf import Dnf
from csp_vs.model.label import Label, label_of
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.space.prediction import Prediction


def predictions(
    find: Callable[[Ints, bool], Dnf | None],
    instances: Ints,
    reasons: bool,
    single_term: bool = False,
) -> list[Prediction]:
    """`find(instance, covers)` gives a hypothesis that covers, or rejects, the instance."""
    known: dict[bytes, Prediction] = {}
    for instance in instances:
        if instance.tobytes() not in known:
            check_time()
            accepting, rejecting = find(instance, True), find(instance, False)
            if accepting is None or rejecting is None or not reasons:
                prediction = Prediction(label_of(accepting is not None, rejecting is not None))
            elif single_term:
                first, second = (
                    (*dnf.terms, dnf.language.empty)[0] for dnf in (accepting, rejecting)
                )
                prediction = Prediction(Label.UNKNOWN, accepted_by=first, rejected_by=second)
            else:
                prediction = Prediction(Label.UNKNOWN, accepted_by=accepting, rejected_by=rejecting)
            known[instance.tobytes()] = prediction
    return [known[instance.tobytes()] for instance in instances]
