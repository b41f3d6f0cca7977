"""When two cells are the same value, and when a cell is missing."""

from collections.abc import Sequence
from dataclasses import dataclass

from csp_vs.errors import InputError
from csp_vs.text.cells import fold, normal_form
from csp_vs.text.domain import D, Domain
from csp_vs.text.messages import mention

CASES = ("auto", "sensitive", "insensitive")
#: In a code of so few letters, such as `Co` beside `CO`, case often carries meaning.
_CODE_LETTERS = 2


@dataclass(frozen=True)
class Spelling:
    """Words that differ only in case are one value. For short codes, `case` must say."""

    missing: tuple[str, ...] = ("?", "")
    case: str = "auto"
    #: Words such as `none`, which are missing among numbers or dates and values anywhere else.
    missing_on_scales: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.case not in CASES:
            raise InputError(f"case must be one of {', '.join(CASES)}, not {mention(self.case)}")

    def marks(self, attribute: Domain) -> tuple[str, ...]:
        """What stands for a missing cell in this attribute's column."""
        return self.missing + self.missing_on_scales if attribute.on_scale else self.missing

    def point(self, attribute: Domain, text: str) -> int:
        if text in self.marks(attribute):
            return attribute.size
        point = attribute.point(text)
        has_case = not attribute.on_scale and text.lower() != text.upper()
        if point is None or (has_case and attribute.example(point) != text):
            alike = attribute.spellings.get(fold(text), [])
            if len(alike) == 1 and self._same(attribute, alike[0], text):
                point = attribute.point(alike[0])
        if point is None:
            raise InputError(attribute.rejection(text))
        return point

    def moved(self, point: int, old: Domain, new: Domain) -> int:
        """The point of the new domain that holds the cells on this point of the old one."""
        return self.point(new, old.example(point))

    def widened(self, attribute: D, texts: Sequence[str]) -> D:
        """The attribute with the new values among these cells, each in its first spelling."""
        if attribute.declared or not texts:
            return attribute
        if attribute.on_scale:
            marks = self.marks(attribute)
            return attribute.widened([text for text in texts if text not in marks])
        groups = {key: list(alike) for key, alike in attribute.spellings.items()}
        new = []
        for text in dict.fromkeys(texts):
            if text not in self.missing:
                alike = groups.setdefault(fold(text), [])
                if not any(self._same(attribute, known, text) for known in alike):
                    alike.append(text)
                    new.append(text)
        return attribute.widened(new) if new else attribute

    def _same(self, attribute: Domain, known: str, text: str) -> bool:
        """Whether two texts with the same folded form are one value."""
        if normal_form(known) == normal_form(text):
            return True
        if self.case == "auto" and sum(map(str.isalpha, normal_form(text))) <= _CODE_LETTERS:
            raise InputError(
                f"{mention(known)} and {mention(text)} in {mention(attribute.name)} may be one"
                " code or two: say which with --case insensitive or --case sensitive"
            )
        return self.case != "sensitive"
