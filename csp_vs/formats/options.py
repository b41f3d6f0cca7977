"""How to read a table. Whatever is left as None is inferred."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from csp_vs.formats.schema import Schema, read_schema
from csp_vs.model.problem import Terms
from csp_vs.model.spelling import Spelling
from csp_vs.model.text import cell_text

Column = str | int


@dataclass(frozen=True)
class Options:
    schema: str | os.PathLike[str] | Mapping[str, Any] | None = None
    target: Column | None = None
    positive: object = None
    ignore: Column | Sequence[Column] | None = None
    kind: str | None = None
    terms: Terms = None
    format: str | None = None
    missing: str | Sequence[str] | None = None
    case: str = "auto"
    header: bool | None = None
    id_column: bool | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    @cached_property
    def declared(self) -> Schema:
        return Schema({}) if self.schema is None else read_schema(self.schema)

    @property
    def ignored(self) -> list[Column]:
        return [self.ignore] if isinstance(self.ignore, str | int) else list(self.ignore or ())

    @cached_property
    def spelling(self) -> Spelling:
        tokens = [self.missing] if isinstance(self.missing, str) else self.missing
        return Spelling((*map(cell_text, ["?"] if tokens is None else tokens), ""), self.case)
