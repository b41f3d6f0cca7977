"""S, and G as a zero-suppressed decision diagram (S. Minato, Zero-Suppressed BDDs for Set
Manipulation in Combinatorial Problems, Design Automation Conference, 1993), on OxiDD.

G is a family of sets of literals, and members share the nodes of what they have in common. A row
is a step of candidate elimination, done on the whole family at once with Minato's operations.
Unlike `diagram`, this holds only the boundary, and not the members below it.
"""

from collections.abc import Generator, Iterable, Iterator

from oxidd.zbdd import ZBDDFunction as Family
from oxidd.zbdd import ZBDDManager

from csp_vs.learner.diagram import MAX_NODES, require_few_variables, within_room
from csp_vs.learner.literal_sets import LiteralSets, conflicts
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import label_of
from csp_vs.model.language import Language
from csp_vs.runtime.bits import Ints, elements
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.threads import aside

_Pair = tuple[Family, Family]


class ZeroSuppressed:
    """OxiDD recurses once for each literal, so whatever reaches it is done `aside`."""

    unit = "nodes"

    @aside
    def __init__(self, language: Language) -> None:
        self._language, self._literals = language, LiteralSets(language)
        require_few_variables(len(self._literals))
        self._manager = ZBDDManager(MAX_NODES, MAX_NODES // 8, 1)
        self._manager.add_vars(len(self._literals))
        #: G, less ∅. It starts as ⟨?, …, ?⟩, which is the set with no literals.
        self._G = self._manager.base()
        #: The literals that cover every positive. Once there is a positive, they are S.
        self._s, self._has_positive = self._literals.all, False

    @aside
    def add(self, instance: Ints, positive: bool) -> None:
        rejecting = self._literals.rejecting(instance)
        with within_room():
            covering = self._avoiding(self._G, rejecting)
            if positive:
                self._G, self._s, self._has_positive = covering, self._s & ~rejecting, True
            elif covering.satisfiable():
                specialised = self._specialisations(covering, rejecting)
                kept = covering.imp_strict(self._G)  # This is G less `covering`.
                self._G = kept | _non_supersets(specialised, kept)

    def _specialisations(self, family: Family, rejecting: int) -> Family:
        """Each set with one more literal, of the loosest that reject the row and cover S.

        None contains another: that has to be seen to only among those that gain the same literal.
        """
        found = self._manager.empty()
        for addition in elements(self._literals.loosest(rejecting) & self._s):
            tightened = family
            for literal in self._literals.chain(addition):
                self._pause()
                lacking, having = tightened.subset0(literal), tightened.subset1(literal)
                # A set that had an implied literal already may now be within one that had not.
                tightened = (having | _non_supersets(lacking, having)).change(literal)
            found |= tightened
        return self._without_conflicts(found)

    def _avoiding(self, family: Family, literals: int) -> Family:
        """The sets that have none of the literals. A set with a literal has its parent too."""
        for literal in elements(self._literals.loosest(literals)):
            self._pause()
            family = family.subset0(literal)
        return family

    def _supersets(self, family: Family, literals: int) -> Family:
        """All that adding some of the literals gives, each only where its parent is."""
        # Working from the bottom of the diagram up keeps the families on the way far smaller.
        attribute = self._literals.graph.attribute.tolist()
        for literal in sorted(elements(literals), key=lambda x: -attribute[x]):
            self._pause()
            lacking = family.subset0(literal)
            if (parent := self._literals.parent[literal]) >= 0:
                lacking = lacking.subset1(parent).change(parent)
            family |= lacking.change(literal)
        return family

    def _without_conflicts(self, family: Family) -> Family:
        """The sets that accept something, as all do that cover a positive."""
        if self._has_positive:
            return family
        for points in conflicts(self._literals.graph):
            accepting = self._manager.empty()
            for rejecting in points:
                accepting |= self._avoiding(family, rejecting)
            family = accepting
        return family

    def _pause(self) -> None:
        """Look at the clock, and free dead nodes, which OxiDD does only when it is nearly full."""
        check_time()
        if self._manager.approx_num_inner_nodes() > MAX_NODES // 2:
            self._manager.gc()

    def collapsed(self) -> bool:
        return self._has_positive and not self._G.satisfiable()

    def converged(self) -> bool:
        if not self._has_positive:
            return not self._G.satisfiable()
        # Every member of G is a subset of S, and none of another.
        return next(self._sets(), None) == self._s

    def contains(self, hypothesis: Hypothesis) -> bool:
        if hypothesis.is_empty:
            return not self._has_positive
        h = self._literals.containing(hypothesis)
        return not h & ~self._s and self._some_g_avoids(self._literals.all & ~h)

    def classify(self, instance: Ints) -> str:
        rejecting = self._literals.rejecting(instance)
        some_reject = not self._has_positive or bool(self._s & rejecting)
        return label_of(self._some_g_avoids(rejecting), some_reject and not self.collapsed())

    @aside
    def _some_g_avoids(self, literals: int) -> bool:
        with within_room():
            return self._avoiding(self._G, literals).satisfiable()

    @aside
    def count(self) -> int:
        """The members other than ∅ are the supersets of G within S."""
        with within_room():
            members = self._without_conflicts(self._supersets(self._G, self._s))
            return members.sat_count(len(self._literals)) + (not self._has_positive)

    def S(self) -> Iterable[Hypothesis]:
        if not self._has_positive:
            return [self._language.empty]
        return [] if self.collapsed() else [self._literals.hypothesis(self._s)]

    def G(self) -> Iterable[Hypothesis]:
        return map(self._literals.hypothesis, self._sets()) if self._G.satisfiable() else self.S()

    def _sets(self) -> Iterator[int]:
        """Each path to the terminal that is not empty. This needs no deep stack."""
        pending = [(self._G, 0)]
        while pending:
            check_time()
            node, chosen = pending.pop()
            if (literal := node.node_var()) is not None:
                having, lacking = _branches(node)
                pending += [(lacking, chosen), (having, chosen | 1 << literal)]
            elif node.satisfiable():
                yield chosen

    @aside
    def stored_size(self) -> int:
        return self._G.node_count()


def _non_supersets(family: Family, others: Family) -> Family:
    """The sets that contain none of the others (Knuth's f ↘ g, in TAOCP 7.1.4).

    OxiDD lacks this. The recursion is as deep as a path, too deep for Python's own, so `without`
    yields each call that it needs, and the loop below sends the result back.
    """
    manager = family.manager
    empty, base = manager.empty(), manager.base()

    def without(f: Family, g: Family) -> Generator[_Pair, Family, Family]:
        top, other_top = f.node_var(), g.node_var()
        if top is None or (other_top is not None and other_top < top):
            return (yield f, _branches(g)[1])
        having, lacking = _branches(f)
        if top == other_top:
            g_having, g = _branches(g)
            having = yield having, g_having
        return manager.singleton(top).make_node((yield having, g), (yield lacking, g))

    known: dict[_Pair, Family] = {}

    def at_once(f: Family, g: Family) -> Family | None:
        if empty in (f, g):
            return f
        return empty if g in (base, f) else known.get((f, g))

    calls: list[tuple[_Pair, Generator[_Pair, Family, Family]]] = []
    call = (family, others)
    result = at_once(*call)
    while result is None or calls:
        try:
            if result is None:
                check_time()
                calls.append((call, without(*call)))
                call = next(calls[-1][1])
            else:
                call = calls[-1][1].send(result)
            result = at_once(*call)
        except StopIteration as returned:
            result = known[calls.pop()[0]] = returned.value
    return result


def _branches(node: Family) -> _Pair:
    """The sets that have the top literal, without it, and those that lack it."""
    branches = node.cofactors()
    assert branches is not None
    return branches


REPRESENTATION = ZeroSuppressed
