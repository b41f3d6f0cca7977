"""A suite file, read into groups of problems and contestants (see `docs/benchmarks.md`)."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any

from csp_vs import representations
from csp_vs.errors import InputError
from csp_vs.experiments.bench.jobs import JOBS, LIBRARY, SOLVER_CONTESTANTS
from csp_vs.experiments.generators import GENERATORS, Generated
from csp_vs.formats.schema import read_schema
from csp_vs.formats.source import Source, located
from csp_vs.oracle.solver import choose_solver
from csp_vs.text.messages import mention

BUILT_IN = ("smoke", "standard", "scaling", "published")
#: Names in a command that each task fills in.
PER_TASK = ("file", "hypergraph", "dimacs", "options", "out", "mode", "python")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def filled(text: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda name: values.get(name[1], name[0]), text)


def unset(texts: list[str]) -> list[str]:
    return [name for text in texts for name in _PLACEHOLDER.findall(text) if name not in PER_TASK]


@dataclass(frozen=True)
class Contestant:
    name: str
    #: One of ours: "csp-vs", a representation, "sat:SOLVER" or "one-formula:SOLVER".
    run: str = ""
    #: A limit for ours. For a program it is the suite's word, which the tables repeat.
    cores: int | None = None
    #: Whether it is timed as a fresh process, with its start-up, whatever clock it has itself.
    whole_process: bool = False
    #: Or a program. It is run once in each mode, and its best time counts.
    command: list[str] = field(default_factory=list)
    #: Each mode's name, and the words that `{mode}` stands for.
    modes: dict[str, list[str]] = field(default_factory=lambda: {"": [""]})
    #: Patterns whose first group finds its answer, and the time that it measured itself.
    answer: str = r"(\d+)"
    seconds: str = ""
    #: Whether what it writes to `{out}` is read as the members of G. If not, lines are counted.
    sets: bool = True

    def commands(self) -> dict[str, list[str]]:
        """The command in each mode."""

        def expanded(word: str, mode: list[str]) -> list[str]:
            return mode if word == "{mode}" else [filled(word, {"mode": " ".join(mode)})]

        return {
            name: [new for word in self.command for new in expanded(word, mode)]
            for name, mode in self.modes.items()
        }

    @property
    def words(self) -> list[str]:
        return [word for command in self.commands().values() for word in command]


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
                declared = read_schema(parameters["schema"]).attributes
                parameters["schema"] = {
                    "attributes": {n: a.to_schema() for n, a in declared.items()}
                }
            return Generated(Source.open(path).data, parameters)
        try:
            return GENERATORS[parameters.pop("generator")](**parameters)
        except (TypeError, ValueError, KeyError) as error:
            raise InputError(f"cannot generate {mention(self.name)}: {error!r}") from None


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


def read_suite(suite: str | Path, settings: Mapping[str, str]) -> list[Group]:
    if suite in BUILT_IN:
        source = Source(
            str(suite),
            (files("csp_vs.experiments.bench") / "suites" / f"{suite}.toml").read_bytes(),
        )
    else:
        source = Source.open(suite)
    folder = Path(suite).resolve().parent
    with located(source.name):
        try:
            table = tomllib.loads(source.text)
            values = {"suite": str(folder), **table.pop("settings", {}), **settings}
            programs, groups = table.pop("programs", {}), table.pop("groups", [{}])
            found = [_group(table | group, programs, values, folder) for group in groups]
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


def _group(
    table: dict[str, Any], programs: dict[str, Any], values: dict[str, str], folder: Path
) -> Group:
    cases = [case for entry in table.pop("problems", []) for case in _cases(entry, values, folder)]
    names = table.pop("contestants", [])
    defaults = {"whole_process": table.pop("whole_process", False)}
    entries = {name: defaults | programs.get(name, {"run": name}) for name in names}
    group = Group(cases, [_contestant(*entry, values) for entry in entries.items()], **table)
    if not cases or not names or len({case.name for case in cases}) < len(cases):
        raise InputError("a group needs `contestants`, and `problems` with different names")
    if group.job not in JOBS and any(contestant.run for contestant in group.contestants):
        raise InputError(f"unknown job {mention(group.job)}: choose from {', '.join(JOBS)}")
    lowest_limit = min(group.seconds, group.memory_mb, group.repeats)
    if lowest_limit <= 0 or not set(group.baseline) <= set(names):
        raise InputError("limits must be above 0, and each baseline must be a contestant")
    return group


def _contestant(name: str, entry: dict[str, Any], values: dict[str, str]) -> Contestant:
    if not isinstance(entry.get("command", []), list):
        raise InputError(f"the command of {mention(name)} must be a list of words")
    entry["command"] = [filled(word, values) for word in entry.get("command", [])]
    if "modes" in entry:
        entry["modes"] = _modes(name, entry["modes"], values)
    contestant = Contestant(name, **entry)
    _check_keys(contestant)
    how, _, solver = contestant.run.partition(":")
    if how in SOLVER_CONTESTANTS:
        choose_solver(solver)
    elif not contestant.command and how not in (LIBRARY, *representations.names()):
        raise InputError(f"unknown contestant {mention(name)}: define it under [programs]")
    return contestant


def _check_keys(contestant: Contestant) -> None:
    name, cores = mention(contestant.name), contestant.cores
    for key, pattern in (("answer", contestant.answer), ("seconds", contestant.seconds)):
        if pattern and not re.compile(pattern).groups:
            raise InputError(f"the {key} pattern of {name} needs a group in parentheses")
    if not isinstance(contestant.whole_process, bool) or not isinstance(contestant.sets, bool):
        raise InputError(f"`whole_process` and `sets` must be true or false, for {name}")
    if cores is not None and (type(cores) is not int or cores < 1):
        raise InputError(f"the cores of {name} must be a whole number, and at least 1")


def _modes(name: str, given: Any, values: dict[str, str]) -> dict[str, list[str]]:
    modes = {word: [word] for word in given} if isinstance(given, list) else given
    if not modes or not all(isinstance(words, list) for words in modes.values()):
        raise InputError(f"the modes of {mention(name)} must be words, or named lists of words")
    return {mode: [filled(word, values) for word in words] for mode, words in modes.items()}


def _cases(entry: Any, values: dict[str, str], folder: Path) -> Iterator[Case]:
    """A list of values for a generator's parameter makes one problem for each."""
    table = {"file": entry} if isinstance(entry, str) else dict(entry)
    name, expected = table.pop("name", None), table.pop("expected", None)
    expected = None if expected is None else str(expected)
    if "file" in table:
        for key in table.keys() & {"file", "schema"}:
            table[key] = str(folder / filled(table[key], values))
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
