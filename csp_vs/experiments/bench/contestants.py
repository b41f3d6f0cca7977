"""The contestants of a suite, from their names and their entries under `[programs]`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from csp_vs import representations
from csp_vs.errors import InputError
from csp_vs.experiments.bench.classifiers import learner_of
from csp_vs.experiments.bench.jobs import LIBRARY, SOLVER_CONTESTANTS
from csp_vs.experiments.validation.learner import Learner
from csp_vs.formats.source import located
from csp_vs.oracle.solver import choose_solver
from csp_vs.text.messages import mention

#: Names in a command that each task fills in.
PER_TASK = ("file", "hypergraph", "dimacs", "options", "out", "mode", "python")
_PROGRAM_KEYS = {"modes", "answer", "seconds", "sets"}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def filled(text: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda name: values.get(name[1], name[0]), text)


def mentions(command: list[str], placeholder: str) -> bool:
    return any(f"{{{placeholder}}}" in word for word in command)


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
    #: Or, in the jobs `accuracy` and `curve`, what learns and predicts.
    learner: Learner | None = None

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


def racer(name: str, entry: dict[str, Any], values: dict[str, str]) -> Contestant:
    """A contestant of a job in which time is what counts."""
    if not isinstance(entry.get("command", []), list):
        raise InputError(f"the command of {mention(name)} must be a list of words")
    _require_no_idle_key(name, entry)
    entry["command"] = [filled(word, values) for word in entry.get("command", [])]
    if "modes" in entry:
        entry["modes"] = _modes(name, entry["modes"], values)
    contestant = Contestant(name, **entry, learner=None)
    _check_keys(contestant)
    how, _, solver = contestant.run.partition(":")
    if how in SOLVER_CONTESTANTS:
        choose_solver(solver)
    elif not contestant.command and contestant.run not in (LIBRARY, *representations.names()):
        raise InputError(f"unknown contestant {mention(name)}: define it under [programs]")
    return contestant


def classifier(name: str, entry: dict[str, Any], job: str) -> Contestant:
    """A contestant of the job `accuracy` or `curve`."""
    with located(f"contestant {mention(name)}"):
        learner = learner_of({key: entry[key] for key in entry if key != "cores"}, job)
    # Most estimators use one core, so that is what makes the times compare.
    contestant = Contestant(name, entry.get("run", ""), entry.get("cores", 1), learner=learner)
    _check_keys(contestant)
    return contestant


def _require_no_idle_key(name: str, entry: dict[str, Any]) -> None:
    """Refuse a key that would have no effect on this contestant."""
    command = entry.get("command", [])
    if command and "run" in entry:
        raise InputError(f"{mention(name)} has both `run` and `command`: give one")
    if not command and (idle := entry.keys() & _PROGRAM_KEYS):
        raise InputError(f"`{min(idle)}` is for a program, and {mention(name)} has no `command`")
    if ("modes" in entry) != mentions(command, "mode"):
        raise InputError(f"{mention(name)} needs both `modes` and {{mode}}, or neither")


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
