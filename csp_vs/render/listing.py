"""The members of a streamed boundary as text, up to a limit or until the time runs out."""

from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, Protocol

from csp_vs.errors import Undecided
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.render.members import Style, counted_text
from csp_vs.runtime.progress import progress


class Boundary(Protocol):
    name: ClassVar[str]

    def blocks(self) -> Iterator[Packed]: ...

    def is_only_empty(self) -> bool: ...

    def omits_members(self) -> bool: ...

    def exceeds(self, limit: int) -> bool: ...


class Listing:
    """Up to `limit` members (0: all). Afterwards it says whether that was all of them."""

    def __init__(
        self, boundary: Boundary, limit: int, first: Iterable[Packed] | None = None
    ) -> None:
        """`first` is the members to show, if not those that the boundary gives first."""
        self._boundary, self._limit = boundary, limit
        self._source = boundary.blocks() if first is None else first
        self.listed, self.complete, self.only_empty = 0, False, False
        #: Called with each run of members before it is listed.
        self.on_block: Callable[[Packed], None] = lambda block: None
        self.stop: Undecided | None = None

    def text(self, style: Style | None) -> Iterator[str]:
        """The members in a style or, with none, as the textbook writes them.

        The time can run out in the search, or while the kernel that spells members is compiled.
        Either way the text ends after a whole member, so that the caller can finish its output.
        """
        if style is None:
            runs: Iterable[tuple[int, str]] = ((len(b), lines(b)) for b in self._blocks())
        else:
            runs = counted_text(self._blocks(), style)
        try:
            for members, text in runs:
                self.listed += members
                yield text
        except Undecided as stop:
            self.stop, self.complete = stop, False

    def _blocks(self) -> Iterator[Packed]:
        found = 0
        for block in self._source:
            is_cut = 0 < self._limit < found + len(block)
            shown = block.select(slice(self._limit - found)) if is_cut else block
            self.on_block(shown)
            yield shown
            if is_cut:
                return
            found += len(block)
        self.only_empty = not found and self._boundary.is_only_empty()
        self.complete = True

    def omits_members(self) -> bool:
        """Whether a cap on constraints left members out, or there is no time left to tell."""
        try:
            return self._boundary.omits_members()
        except Undecided:
            return True

    def text_with_progress(self, style: Style) -> Iterator[str]:
        reported = 0
        with progress(f"listing {self._boundary.name}", "members") as advance:
            for text in self.text(style):
                yield text
                advance(self.listed - reported)
                reported = self.listed


def lines(members: Iterable[Hypothesis | Dnf], named: bool = False) -> str:
    return "".join(f"  {member.show(named)}\n" for member in members)
