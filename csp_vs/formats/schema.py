"""Declared attributes, from TOML or from the classic `hypothesis.txt` format."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from csp_vs.errors import InputError
from csp_vs.formats.source import Source, located
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds import attribute_from_schema, plain_attribute
from csp_vs.model.origin import InputFile
from csp_vs.text.cells import trim
from csp_vs.text.messages import mention


@dataclass(frozen=True)
class Schema:
    attributes: dict[str, Attribute]
    #: False for formats that cannot state a kind, and so leave it to `--kind`.
    states_kinds: bool = True
    file: InputFile | None = None

    def to_json(self) -> dict[str, Any]:
        entries = {name: attribute.to_schema() for name, attribute in self.attributes.items()}
        return {"attributes": entries, "states_kinds": self.states_kinds}


def read_schema(schema: str | os.PathLike[str] | Mapping[str, Any] | Schema) -> Schema:
    if isinstance(schema, Schema):
        return schema
    if isinstance(schema, Mapping):
        return _from_mapping(schema)
    source = Source.open(schema)
    with located(source.name):
        return replace(parse_schema(source.text), file=source.file)


def parse_schema(text: str) -> Schema:
    if re.match(r"\s*\d+(\s+[^\s=]|\s*$)", text):
        return _from_classic(text)
    try:
        return _from_table(tomllib.loads(text))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not a TOML schema: {error}") from None


def _from_mapping(given: Mapping[str, Any]) -> Schema:
    """The attributes by name, or a table of them as in TOML, or what `Schema.to_json` gives."""
    if "attributes" not in given:
        return _from_table({"attributes": given})
    table = dict(given)
    if isinstance(table.get("states_kinds"), bool):
        states_kinds = table.pop("states_kinds")
        return replace(_from_table(table), states_kinds=states_kinds)
    return _from_table(table)


def _from_table(table: Mapping[str, Any]) -> Schema:
    entries = table.get("attributes")
    if not isinstance(entries, Mapping):
        raise InputError("a schema needs an [attributes] table")
    # In TOML, an attribute that is written above the heading or under another one lands here.
    strays = [key for key in table if key != "attributes"]
    if strays:
        raise InputError(f"{mention(strays[0])} must stand inside the [attributes] table")
    attributes: dict[str, Attribute] = {}
    for key, entry in entries.items():
        name = trim(str(key))
        if name in attributes:
            raise InputError(f"two attributes are named {mention(name)}")
        attributes[name] = attribute_from_schema(name, entry)
    return Schema(attributes)


def _from_classic(text: str) -> Schema:
    """The number of attributes, then for each its name, its number of values and the values."""
    lines = enumerate(text.split("\n"), 1)
    words = ((number, word) for number, line in lines for word in line.split())

    def take(what: str) -> tuple[int, str]:
        found = next(words, None)
        if found is None:
            raise InputError(f"the file ends before {what}")
        return found

    def take_number(what: str) -> int:
        line, word = take(what)
        if not re.fullmatch(r"[0-9]{1,9}", word):
            raise InputError(f"line {line}: expected {what}, found {mention(word)}")
        return int(word)

    attributes: dict[str, Attribute] = {}
    for _ in range(take_number("the number of attributes")):
        line, name = take("the name of every attribute")
        size = take_number(f"the number of values of {mention(name)}")
        values = [take(f"every value of {mention(name)}")[1] for _ in range(size)]
        if name in attributes:
            raise InputError(f"line {line}: two attributes are named {mention(name)}")
        attributes[name] = plain_attribute(name, values)
    if extra := next(words, None):
        line, word = extra
        raise InputError(f"line {line}: {mention(word)} follows the last attribute")
    return Schema(attributes, states_kinds=False)
