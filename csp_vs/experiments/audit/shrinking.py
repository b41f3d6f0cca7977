"""Cutting a failing input down, as in delta debugging (Zeller and Hildebrandt, 2002)."""

from collections.abc import Callable, Iterator
from itertools import chain

from csp_vs.experiments.audit.cases import Case
from csp_vs.experiments.audit.findings import Finding


def shrunk(
    finding: Finding, retry: Callable[[Case], Finding | None], keeps_columns: bool
) -> Finding:
    """Until no row or column can go. `retry` gives the same kind of fault, if an input shows it."""
    while True:
        for case in _smaller(finding.table):
            if keeps_columns and case.shape[1] < finding.table.shape[1]:
                continue
            if smaller := retry(case):
                finding = smaller
                break
        else:
            return finding


def _smaller(case: Case) -> Iterator[Case]:
    rows, columns = map(range, case.shape)
    fewer_rows = (case.part(kept, columns) for kept in _subsets(len(rows)))
    fewer_columns = (case.part(rows, kept) for kept in _subsets(len(columns)))
    return filter(None, chain(fewer_rows, fewer_columns))


def _subsets(count: int) -> Iterator[list[int]]:
    """All indices but a run of them. Long runs go first, which spares the learner many calls."""
    length = count // 2
    while length:
        for start in range(0, count, length):
            yield [index for index in range(count) if not start <= index < start + length]
        length //= 2
