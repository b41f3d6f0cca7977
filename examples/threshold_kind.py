"""A kind of attribute from outside the package: "at least this value" on an ordered scale."""

from itertools import pairwise

import csp_vs


class AtLeast(csp_vs.Attribute):
    kind = "at_least"

    # The constraints, numbered. Bit p of a constraint says that it accepts the p-th value.
    @property
    def constraint_count(self):
        return self.size - 1

    def constraint_at(self, index):
        return self.every_point >> index + 1 << index + 1

    # The same as literals, for the learner: one chain of ever shorter ranges.
    def make_literals(self):
        lows = range(1, self.size)
        highs = [self.size - 1] * len(lows)
        return csp_vs.Literals(self.size, lows, highs, parent=range(-1, self.size - 2))

    # The same as clauses, for the solver: above an accepted value all are accepted.
    def add_clauses(self, cnf, accepts, is_any):
        for lower, higher in pairwise(accepts):
            cnf.add(-lower, higher)
        cnf.add(-accepts[0], is_any)

    def to_json(self, constraint):
        return self.values[self.size - constraint.bit_count()]

    def from_json(self, data):
        point = self.named_point(data)
        return self.constraint_at(point - 1) if point else self.any
