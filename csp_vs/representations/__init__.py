"""Ways to hold a version space. Every other file here is one, and so is each entry point."""

import pkgutil
from collections.abc import Iterable
from importlib import import_module
from importlib.metadata import entry_points
from typing import ClassVar, Protocol

from csp_vs.errors import InputError
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.runtime.bits import Ints
from csp_vs.text.messages import mention

ENTRY_POINT_GROUP = "csp_vs.representations"


class Representation(Protocol):
    """The members of one language that fit the rows added so far.

    Instances are encoded, as `Language.encode` gives them. An operation that cannot be done
    raises `Unsupported`, and one that runs out of room raises `TooLarge` or `Undecided`.
    """

    #: What `stored_size` counts.
    unit: ClassVar[str]

    def __init__(self, language: Language) -> None: ...

    def add(self, instance: Ints, positive: bool) -> None: ...

    def collapsed(self) -> bool: ...

    def converged(self) -> bool:
        """Whether there is exactly one member."""

    def contains(self, hypothesis: Hypothesis) -> bool: ...

    def classify(self, instance: Ints) -> str:
        """`label_of` whether some member covers it and some does not."""

    def count(self) -> int: ...

    def S(self) -> Iterable[Hypothesis]: ...

    def G(self) -> Iterable[Hypothesis]: ...

    def stored_size(self) -> int: ...


def names() -> list[str]:
    own = [module.name for module in pkgutil.iter_modules(__path__)]
    return own + sorted(entry_points(group=ENTRY_POINT_GROUP).names - set(own))


def representation_named(name: str) -> type[Representation]:
    own = name in (module.name for module in pkgutil.iter_modules(__path__))
    found: list[type[Representation]] = (
        [import_module(f"{__name__}.{name}").REPRESENTATION]
        if own
        else [entry.load() for entry in entry_points(group=ENTRY_POINT_GROUP, name=name)]
    )
    if not found:
        raise InputError(
            f"unknown representation {mention(name)}: choose from {', '.join(names())}"
        )
    return found[0]
