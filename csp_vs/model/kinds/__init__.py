"""The kinds of attribute. Every file here is one, and so is every `csp_vs.kinds` entry point."""

import importlib
import pkgutil
from collections.abc import Mapping, Sequence
from typing import Any

from csp_vs.errors import InputError
from csp_vs.model.attribute import KINDS, Attribute
from csp_vs.model.kinds.interval import Interval
from csp_vs.model.kinds.value import Value
from csp_vs.text.messages import mention

DEFAULT_KIND = Value.kind

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def kind_named(name: object) -> type[Attribute]:
    if isinstance(name, str) and name not in KINDS:
        from importlib.metadata import entry_points

        for entry in entry_points(group="csp_vs.kinds", name=name):
            entry.load()
    if not isinstance(name, str) or name not in KINDS:
        raise InputError(f"unknown kind {mention(name)}: choose from {', '.join(sorted(KINDS))}")
    return KINDS[name]


def attribute_from_schema(name: str, entry: object) -> Attribute:
    """An attribute from its schema entry: a list of values, or a table with `kind`."""
    table: Any = {"values": list(entry)} if isinstance(entry, list | tuple) else entry
    if not isinstance(table, Mapping):
        raise InputError(f"attribute {mention(name)} must be a list of values or a table")
    kind = kind_named(table.get("kind", DEFAULT_KIND))
    if table.keys() == {"kind"} and kind.can_be_inferred:
        return kind(name, [], declared=False)
    return kind.from_schema(name, table)


def plain_attribute(name: str, values: Sequence[object] | None = None) -> Attribute:
    """The attribute of a column that has been given no kind. With no values, they are inferred."""
    return Value(name, [], declared=False) if values is None else Value(name, values)


def measured_attribute(name: str) -> Attribute:
    """The attribute of a column that its file declares to hold numbers or dates."""
    return Interval(name, [], declared=False)


def recast(attribute: Attribute, kind: str, cells: Sequence[str] = ()) -> Attribute:
    """A plain attribute as another kind, if that suits its values or these cells."""
    cls = kind_named(kind)
    if attribute.order and cls.takes_order:
        return cls(attribute.name, attribute.order)
    if not attribute.is_plain or not cls.suits(attribute.values or cells):
        return attribute
    return cls.from_values(attribute.name, attribute.values, attribute.declared)
