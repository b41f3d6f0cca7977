"""The plots of a timed group."""

from collections.abc import Iterator
from statistics import median

from csp_vs.experiments.bench.section import Plot, Point
from csp_vs.experiments.bench.standings import Standings
from csp_vs.experiments.bench.timing import timing_notes
from csp_vs.experiments.outcome import Record

#: More lines than this cannot be told apart.
_MOST_GROWTH_LINES = 7


def time_plots(standings: Standings) -> Iterator[Plot]:
    ranked = standings.ranked
    shown = [r for r in standings.records.values() if r["contestant"] in ranked]
    solved = [record for record in shown if record["status"] == "ok"]
    notes = [*timing_notes(shown), "A bar spans the times of all runs."]
    if left_out := [name for name in standings.contestants if name not in ranked]:
        notes.append(f"Left out, since their answers differ: {', '.join(left_out)}.")

    cactus: dict[str, list[Point]] = {}
    for record in sorted(solved, key=lambda record: record["seconds"]):
        line = cactus.setdefault(record["contestant"], [])
        line.append(_point(len(line) + 1, [record]))
    yield Plot("Cactus plot", "problems solved", "seconds for each", cactus, notes)

    for family, lines in _scaling_curves(solved).items():
        title, _, axis = family.rpartition(" by ")
        yield Plot(f"Scaling: {title}", axis, "seconds", lines, notes)

    growth = {r["problem"]: r["growth"] for r in standings.raw if r.get("growth")}
    largest = sorted(growth, key=lambda name: -max(size for _, size in growth[name]))
    sizes = {name: [Point(*at) for at in growth[name]] for name in largest[:_MOST_GROWTH_LINES]}
    if sizes:
        yield Plot("Size of G, row by row", "rows seen", "members of G", sizes)


def _point(x: float, records: list[Record]) -> Point:
    """The median, over the seeds, of the best times."""
    times = [time for record in records for time in record["times"]]
    return Point(x, median(record["seconds"] for record in records), (min(times), max(times)))


def _scaling_curves(solved: list[Record]) -> dict[str, dict[str, list[Point]]]:
    """For each family of problems, a line for each contestant."""
    families: dict[str, dict[str, dict[float, list[Record]]]] = {}
    for record in solved:
        if record["curve"]:
            family, size = record["curve"]
            line = families.setdefault(family, {}).setdefault(record["contestant"], {})
            line.setdefault(size, []).append(record)
    return {
        family: {name: [_point(x, own[x]) for x in sorted(own)] for name, own in lines.items()}
        for family, lines in families.items()
    }
