"""A suite file, read into groups of problems and contestants (see `docs/benchmarks.md`)."""

import math
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any

from csp_vs.errors import InputError
from csp_vs.experiments.bench.classifiers import VALIDATING_JOBS
from csp_vs.experiments.bench.contestants import Contestant, classifier, filled, racer
from csp_vs.experiments.bench.jobs import JOBS
from csp_vs.experiments.generators import GENERATORS, Generated
from csp_vs.experiments.validation.folds import DEFAULT_FOLDS
from csp_vs.formats.options import options_of
from csp_vs.formats.schema import read_schema
from csp_vs.formats.source import Source, located
from csp_vs.text.messages import mention

BUILT_IN = ("smoke", "standard", "scaling", "published")
#: The keys of a group that are only for cross-validation, and those only for the other jobs.
_VALIDATING_KEYS = {"folds", "seed"}
_RACING_KEYS = {"repeats", "baseline", "above", "whole_process"}


@dataclass(frozen=True)
class Case:
    name: str
    #: The generator and its parameters, or the file and how to read it.
    parameters: dict[str, Any]
    expected: str | None = None
    #: For a scaling curve: the family, and the value of the parameter that varies.
    curve: tuple[str, float] | None = None

    @cached_property
    def content(self) -> Generated:
        parameters = dict(self.parameters)
        if "file" in parameters:
            path = parameters.pop("file")
            if isinstance(parameters.get("schema"), str):
                # A task carries its schema with it, since a worker may not have the file.
                parameters["schema"] = read_schema(parameters["schema"]).to_json()
            return Generated(Source.open(path).data, parameters)
        try:
            return GENERATORS[parameters.pop("generator")](**parameters)
        except (TypeError, ValueError, KeyError) as error:
            raise InputError(f"cannot generate {mention(self.name)}: {error!r}") from None

    @property
    def file_name(self) -> str:
        """What a task calls its copy. The ending can tell the format."""
        if self.content.options.get("format") == "hypergraph":
            return "problem.dat"
        return f"problem{Path(self.parameters.get('file', '.csv')).suffix}"


@dataclass(frozen=True)
class Group:
    problems: list[Case]
    contestants: list[Contestant]
    name: str = "main"
    job: str = "G"
    seconds: float = 60
    memory_mb: float = 4000
    repeats: int = 1
    #: Ratios are taken to the best of these, on the problems where that needs over `above` s.
    baseline: list[str] = field(default_factory=list)
    above: float = 0
    folds: int = DEFAULT_FOLDS
    seed: int = 0


def read_suite(suite: str | Path, settings: Mapping[str, str]) -> list[Group]:
    if suite in BUILT_IN:
        source = Source(
            str(suite),
            (files("csp_vs.experiments.bench") / "suites" / f"{suite}.toml").read_bytes(),
        )
    elif str(suite).isalpha() and not Path(suite).exists():
        raise InputError(
            f"{mention(suite)} is no file, nor a built-in suite: {', '.join(BUILT_IN)}"
        )
    else:
        source = Source.open(suite)
    folder = Path(suite).resolve().parent
    with located(source.name):
        if unused := [name for name in settings if f"{{{name}}}" not in source.text]:
            raise InputError(f"the suite has no use for the setting {mention(unused[0])}")
        try:
            table = tomllib.loads(source.text)
            values = {"suite": str(folder), **table.pop("settings", {}), **settings}
            programs, groups = table.pop("programs", {}), table.pop("groups", [{}])
            found = [_group(own, programs, values, folder) for own in _defaulted(table, groups)]
        except InputError:
            raise
        except (ValueError, TypeError, AttributeError, re.error) as error:
            said = re.sub(r"^\w+\.__init__\(\) (got an )?", "", str(error)).replace(
                "keyword argument", "key"
            )
            raise InputError(f"not a valid suite: {said}") from None
        if len({group.name for group in found}) < len(found):
            raise InputError("each group needs a name of its own")
    order = contestant_order(found)
    return [
        replace(group, contestants=sorted(group.contestants, key=lambda c: order.index(c.name)))
        for group in found
    ]


def contestant_order(groups: Iterable[Group]) -> list[str]:
    """The order of first mention, which every table and plot keeps."""
    return list(dict.fromkeys(c.name for group in groups for c in group.contestants))


def _defaulted(defaults: dict[str, Any], groups: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each group with the top-level keys that its job takes. A key that none takes is refused."""
    found, unused = [], set(defaults)
    for group in groups:
        job = (defaults | group).get("job", Group.job)
        foreign = _RACING_KEYS if job in VALIDATING_JOBS else _VALIDATING_KEYS
        if misplaced := foreign & group.keys():
            raise InputError(f"`{min(misplaced)}` does not apply to the job {mention(job)}")
        found.append({key: defaults[key] for key in defaults if key not in foreign} | group)
        unused &= foreign
    if unused:
        raise InputError(f"`{min(unused)}` applies to none of the suite's jobs")
    return found


def _group(
    table: dict[str, Any], programs: dict[str, Any], values: dict[str, str], folder: Path
) -> Group:
    cases = [case for entry in table.pop("problems", []) for case in _cases(entry, values, folder)]
    names = table.pop("contestants", [])
    entries = {name: programs.get(name, {"run": name}) for name in names}
    job, jobs = table.get("job", Group.job), [*JOBS, *VALIDATING_JOBS]
    if job not in jobs and not all("command" in entry for entry in entries.values()):
        raise InputError(f"unknown job {mention(job)}: choose from {', '.join(jobs)}")
    if job in VALIDATING_JOBS:
        contestants = [classifier(name, entry, job) for name, entry in entries.items()]
    else:
        defaults = {"whole_process": table.pop("whole_process", False)}
        contestants = [racer(name, defaults | entry, values) for name, entry in entries.items()]
    group = Group(cases, contestants, **table)
    _check_types(group)
    if not cases or not names or len({case.name for case in cases}) < len(cases):
        raise InputError("a group needs `contestants`, and `problems` with different names")
    lowest_limit = min(group.seconds, group.memory_mb, group.repeats)
    if lowest_limit <= 0 or not set(group.baseline) <= set(names):
        raise InputError("limits must be above 0, and each baseline must be a contestant")
    return group


def _check_types(group: Group) -> None:
    """Some of these are first used in the report, when the whole run would be over."""
    if any(type(number) is not int for number in (group.folds, group.seed, group.repeats)):
        raise InputError("`folds`, `seed` and `repeats` must be whole numbers")
    for key in ("seconds", "memory_mb", "above"):
        value = getattr(group, key)
        if type(value) not in (int, float) or math.isnan(value):
            raise InputError(f"`{key}` must be a number, not {mention(value)}")
    if math.isinf(group.memory_mb):
        raise InputError("`memory_mb` must be finite")
    if not isinstance(group.name, str):
        raise InputError(f"a group's `name` must be a text, not {mention(group.name)}")


def _cases(entry: Any, values: dict[str, str], folder: Path) -> Iterator[Case]:
    """A list of values for a generator's parameter makes one problem for each."""
    table = {"file": entry} if isinstance(entry, str) else dict(entry)
    name, expected = table.pop("name", None), table.pop("expected", None)
    expected = None if expected is None else str(expected)
    if "file" in table:
        for key in table.keys() & {"file", "schema"}:
            table[key] = str(folder / filled(table[key], values))
        options_of({key: table[key] for key in table if key != "file"}, "a problem's file")
        yield Case(name or Path(table["file"]).name, table, expected)
        return
    if table.get("generator") not in GENERATORS:
        raise InputError(f"a problem needs a `file`, or a `generator` from {', '.join(GENERATORS)}")
    swept = next((key for key in table if isinstance(table[key], list) and key != "seed"), None)
    for chosen in product(*(x if isinstance(x, list) else [x] for x in table.values())):
        parameters = dict(zip(table, chosen))
        words = {key: f"{key}={value}" for key, value in parameters.items() if key != "generator"}
        title, curve = name or parameters["generator"], None
        if swept and isinstance(parameters[swept], int):
            others = (word for key, word in words.items() if key not in (swept, "seed"))
            curve = (" ".join([title, *others, f"by {swept}"]), parameters[swept])
        is_only_one = chosen == tuple(table.values())
        full_name = name if name and is_only_one else " ".join([title, *words.values()])
        yield Case(full_name, parameters, expected, curve)
