"""Each attribute's literals say exactly what its clauses say.

The clauses define the constraints, and the learner never sees them. The argument about literals
needs three facts, and the checker gets at literals only through `literals_of`, which tests them:

1. Literals are listed depth first, and each lies within its parent.
2. Each non-empty intersection of literals is a model of the clauses.
3. Each model of the clauses, other than ∅, is an intersection of literals.
"""

from collections import defaultdict
from collections.abc import Iterator
from weakref import WeakKeyDictionary, WeakValueDictionary

from csp_vs.checker.ranges import Ranges
from csp_vs.checker.shapes import has_known_shape
from csp_vs.errors import Undecided
from csp_vs.model.attribute import Attribute
from csp_vs.model.cnf import Cnf
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import mention

#: With no more points than this, even the kind `set` has few enough constraints to list.
_FEW_POINTS = 6
#: Listing a model takes a step for each point, so the limit is on constraints × points.
_MOST_STEPS = 50_000_000

_by_attribute: WeakKeyDictionary[Attribute, Ranges] = WeakKeyDictionary()
#: Attributes with the same literals and the same clauses need only one comparison.
_by_content: WeakValueDictionary[tuple[object, ...], Ranges] = WeakValueDictionary()


class BrokenKind(Undecided):
    """An attribute's literals are not known to say what its clauses say, so nothing is proved."""

    def __init__(self, attribute: Attribute, cause: str) -> None:
        subject = f"attribute {mention(attribute.name)} of the kind {mention(attribute.kind)}"
        super().__init__(f"{subject} {cause}: see csp_vs.conformance")


def literals_of(attribute: Attribute) -> Ranges:
    """Its literals, once they are shown to agree with its clauses."""
    if attribute not in _by_attribute:
        check_time()
        _by_attribute[attribute] = _checked(attribute)
    return _by_attribute[attribute]


def _checked(attribute: Attribute) -> Ranges:
    size, literals = attribute.size, Ranges(attribute.size, attribute.literals)
    # Variable p + 1 says that point p is accepted. That of a missing cell also says "is `?`".
    cnf = Cnf(size + 1)
    attribute.add_clauses(cnf, list(range(1, size + 1)), size + 1)
    columns = (literals.low, literals.high, literals.inside, literals.parent, cnf.flat())
    content = (size, *(column.tobytes() for column in columns))
    if (known := _by_content.get(content)) is not None:
        return known
    if cause := _disagreement(literals, cnf):
        raise BrokenKind(attribute, cause)
    _by_content[content] = literals
    return literals


def _disagreement(literals: Ranges, cnf: Cnf) -> str | None:
    low, high = literals.low, literals.high
    if not ((low >= 0) & (low <= high) & (high < literals.size)).all():
        return "has a literal that is no range of its values"
    if not _is_depth_first(literals.parent.tolist()):
        return "does not list its literals depth first"
    if literals.size > _FEW_POINTS and has_known_shape(literals, cnf):
        return None
    return listed_disagreement(literals, cnf)


def _is_depth_first(parents: list[int]) -> bool:
    path = [-1]
    for literal, parent in enumerate(parents):
        while path and path[-1] != parent:
            path.pop()
        if not path:
            return False
        path.append(literal)
    return True


def listed_disagreement(literals: Ranges, cnf: Cnf) -> str | None:
    """Compares the two lists of constraints, which works for any kind that has few enough."""
    intersections = {literals.intersection([])}
    for index, parent in enumerate(literals.parent.tolist()):
        check_time()
        own = literals.constraint(index)
        if parent >= 0 and own & ~literals.constraint(parent):
            return "has a literal that is not within its parent"
        intersections |= {own & other for other in intersections if own & other}
        if len(intersections) * literals.size > _MOST_STEPS:
            return "has literals or clauses of no known shape, and too many constraints to compare"
    allowed = set()
    for constraint in _models(cnf, literals.size):
        if constraint not in intersections:
            return "has a constraint that its literals cannot make"
        allowed.add(constraint)
    if allowed != intersections:
        return "has literals that make a constraint which its clauses forbid"
    return None


def _models(cnf: Cnf, size: int) -> Iterator[int]:
    """The points that each model other than ∅ accepts, by splitting and unit propagation."""
    points, is_any = list(range(1, size + 1)), size + 1
    clauses = [*cnf.clauses, points, *([-is_any, point] for point in points)]
    if not all(clauses):
        return
    containing = defaultdict(list)
    for clause in clauses:
        for sat_literal in clause:
            containing[sat_literal].append(clause)
    pending: list[tuple[set[int], list[int]]] = [(set(), [])]
    while pending:
        check_time()
        true, decided = pending.pop()
        if not _propagate(true, decided, containing):
            continue
        unset = (v for v in range(1, cnf.variables + 1) if v not in true and -v not in true)
        if variable := next(unset, None):
            pending += [(set(true), [variable]), (true, [-variable])]
        else:
            yield sum(1 << point for point in range(size + 1) if point + 1 in true)


def _propagate(true: set[int], queue: list[int], containing: dict[int, list[list[int]]]) -> bool:
    """Adds the queue, and all that it forces, to `true`. False if a clause is then violated."""
    true.update(queue)
    while queue:
        for clause in containing[-queue.pop()]:
            left = (sat_literal for sat_literal in clause if -sat_literal not in true)
            first, second = next(left, None), next(left, None)
            if first is None:
                return False
            if second is None and first not in true:
                true.add(first)
                queue.append(first)
    return True
