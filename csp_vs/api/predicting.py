"""What `predict` does around the answers: its default for reasons, and remarks on the instances."""

from collections.abc import Iterator

from csp_vs.formats.tables.instances import Instances
from csp_vs.model.language import Language
from csp_vs.text.messages import counted, listing

#: A reason costs far more than a label, and nobody reads more of them than this.
_REASONS_UP_TO = 100


def gives_reasons(instances: Instances, asked: bool | None) -> bool:
    return len(instances.points) <= _REASONS_UP_TO if asked is None else asked


def remarks_on(instances: Instances, language: Language, reasons: bool | None) -> Iterator[str]:
    if reasons is None and not gives_reasons(instances, reasons):
        yield f"reasons are left out for over {_REASONS_UP_TO} instances: --reasons gives them"
    missing = int((instances.points == language.missing).sum())
    if gaps := missing - len(instances.points) * len(instances.absent):
        yield f"the instances have {counted(gaps, 'missing cell')}"
    if unseen := language.unseen_values_in(instances.points):
        yield f"the instances have values that no example has, in {listing(unseen)}"
