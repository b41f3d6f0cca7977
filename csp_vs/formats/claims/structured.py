"""Claims in JSON, and in Python's mappings, pairs and objects."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.claims import building
from csp_vs.formats.claims.compressed import joined
from csp_vs.formats.claims.draft import Draft, JsonObject, Listed
from csp_vs.formats.claims.json_stream import JsonStream, Path
from csp_vs.model.claim import RESULT_FORMAT, Claim
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import mention
from csp_vs.text.numbers import parse_number

_Locate = Callable[[Path], int | None]
_SEPARATORS = re.compile(r"[\s,:]*")
_NOT_EXTRAS = {
    "S",
    "G",
    "G_factors",
    "S_complete",
    "G_complete",
    "slice_complete",
    "max_literals",
    "format",
    "model",
    "trace_start",
}


def read_json_claim(text: str, problem: Problem) -> Claim:
    """A claim that is known to be JSON, as a certificate's is. No other notation is loaded."""
    return building.conjunctive(from_json(text), problem)


def from_json(text: str, holds_member: Callable[[str], bool] | None = None) -> Draft:
    """A program may print other lines around its JSON, if they hold no hypothesis."""
    opening = re.search(r"(?m)^[ \t]*(?=\{)", text)
    start = opening.end() if opening else 0
    data, end = _decode(text, start)
    _require_one_claim(text[:start], text[end:], text.count("\n", 0, end) + 1, holds_member)
    return _draft(_fields(data), _locator(text, start), ())


def from_json_pieces(pieces: Iterator[str], holds_member: Callable[[str], bool]) -> Draft:
    """`from_json`, for a text that starts with its JSON and may be too long to hold."""
    stream = JsonStream(pieces, _decoder())
    fields = _fields(stream.fields())
    _require_one_claim("", joined(stream.rest()), stream.line, holds_member)
    return _draft(fields, stream.locate, ())


def _require_one_claim(
    before: str, after: str, last_line: int, holds_member: Callable[[str], bool] | None
) -> None:
    """The text around the JSON, which ends on `last_line`."""
    if stray := re.search(r"[{}⟨]|[<\[(][^<\[(?\n]*+\?|\b[SG]\s*[:=]", after):
        line = last_line + after.count("\n", 0, stray.start())
        raise InputError(f"line {line}: there is more of a claim after the JSON: give one claim")
    around = chain(enumerate(before.split("\n"), 1), enumerate(after.split("\n"), last_line))
    for line, other in around:
        if holds_member and other.strip() and holds_member(other.strip()):
            raise InputError(f"line {line}: {mention(other)} could be a member outside the JSON")


def from_values(claim: object) -> Draft:
    return _draft(_fields(claim), lambda path: None, ())


def _decoder() -> json.JSONDecoder:
    shared: dict[tuple[Any, Any], tuple[Any, Any]] = {}

    def as_object(pairs: list[tuple[Any, Any]]) -> JsonObject:
        check_time()
        if len(dict(pairs)) < len(pairs):
            raise InputError(f"an object has a key twice: {mention([key for key, _ in pairs])}")
        try:
            return JsonObject(map(shared.setdefault, pairs, pairs))
        except TypeError:  # A list is among the values.
            return JsonObject(pairs)

    # Numbers stay text, as in a table. As numbers, 1 and true would be taken for equal.
    return json.JSONDecoder(object_pairs_hook=as_object, parse_int=str, parse_float=str)


def _decode(text: str, start: int) -> tuple[Any, int]:
    try:
        return _decoder().raw_decode(text, start)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON: {error}") from None


def _locator(text: str, start: int) -> _Locate:
    """Finds the line of a value by reading the text again, which only a fault has to pay for."""

    @cache
    def children(offset: int) -> list[int]:
        return list(_child_offsets(text, offset))

    def locate(path: Path) -> int:
        offset = start
        for step in path:
            inner = children(offset)
            if isinstance(step, str):
                keys = [_SKIPPER.raw_decode(text, key)[0] for key in inner[::2]]
                offset = inner[2 * keys.index(step) + 1]
            else:
                offset = inner[step]
        return text.count("\n", 0, offset) + 1

    return locate


#: It keeps only the size of each object, so passing over a large G takes little memory.
_SKIPPER = json.JSONDecoder(object_pairs_hook=len, parse_int=str)


def _child_offsets(text: str, offset: int) -> Iterator[int]:
    """Where each item of an array starts, or each key and value of an object."""
    offset += 1
    while (gap := _SEPARATORS.match(text, offset)) and text[gap.end()] not in "]}":
        check_time()
        yield gap.end()
        offset = _SKIPPER.raw_decode(text, gap.end())[1]


def _fields(claim: Any) -> dict[str, Any]:
    if isinstance(claim, JsonObject | Mapping):
        fields = dict(claim)
    elif hasattr(claim, "S") and hasattr(claim, "G"):
        fields = {"S": claim.S, "G": claim.G}
    elif isinstance(claim, list | tuple) and len(claim) == 2:
        fields = dict(zip("SG", claim))
    else:
        raise InputError(f"a claim needs S and G, not {mention(claim)}")
    version = parse_number(str(fields.get("format")))
    if version is not None and version > RESULT_FORMAT:
        raise InputError(f"format {fields['format']} is not known: upgrade csp-vs")
    return fields


def _draft(fields: dict[str, Any], locate: _Locate, path: Path) -> Draft:
    extras = {key: value for key, value in fields.items() if key not in _NOT_EXTRAS}
    if fields.get("status") == "collapsed" and fields.get("S", ()) is fields.get("G", ()) is None:
        return Draft(Listed([]), [Listed([])], extras)
    cap = _cap(fields)
    says_whole = {"G": "G_complete" if cap is None else "slice_complete", "S": "S_complete"}
    for name, key in says_whole.items():
        if fields.get(key, True) is not True:
            cause = f"{name} is cut short ({key} is not true)"
            raise InputError(f"{cause}: list all of it, with --limit 0")
    if "G" in fields and "G_factors" in fields:
        raise InputError("a claim cannot have both G and G_factors")
    factors = []
    if "G" in fields:
        factors = [_listed(fields["G"], locate, (*path, "G"))]
    elif "G_factors" in fields:
        given = fields["G_factors"]
        if not isinstance(given, list) or not given:
            raise InputError("G_factors must be a list of lists of hypotheses")
        factors = [_listed(one, locate, (*path, "G_factors", at)) for at, one in enumerate(given)]
    elif misspelt := [key for key in extras if re.fullmatch(r"(?i)g|gener.*", str(key))]:
        raise InputError(f"the key for the general boundary is G, not {mention(misspelt[0])}")
    S = _listed(fields.get("S"), locate, (*path, "S"))
    steps = _steps(fields.get("trace", []), locate)
    if "trace_start" in fields:
        if 0 in steps:
            raise InputError("trace_start and a step of the trace both give row 0: keep one")
        steps[0] = partial(_draft, _fields(fields["trace_start"]), locate, ("trace_start",))
    return Draft(S, factors, extras, steps, max_literals=cap)


def _cap(fields: dict[str, Any]) -> int | None:
    """A claim that calls G complete says that its cap left nothing out, and is held to that."""
    given = fields.get("max_literals")
    if given is None:
        if "slice_complete" in fields:
            raise InputError("slice_complete needs max_literals, which says what the slice is")
        return None
    cap = parse_number(str(given))
    if not isinstance(cap, int) or cap < 0:
        raise InputError(f"max_literals must be a number from 0, not {mention(given)}")
    return None if fields.get("G_complete") is True else cap


def _steps(trace: Any, locate: _Locate) -> dict[int, Callable[[], Draft]]:
    if not isinstance(trace, list):
        raise InputError("trace must be a list of steps, each with row, S and G")
    steps: dict[int, Callable[[], Draft]] = {}
    for index, step in enumerate(trace):
        fields = _fields(step)
        row = parse_number(str(fields.pop("row", index + 1)))
        if not isinstance(row, int) or row < 0 or row in steps:
            raise InputError(f"step {index + 1} of the trace needs a row number of its own")
        steps[row] = partial(_draft, fields, locate, ("trace", index))
    return steps


def _listed(members: Any, locate: _Locate, path: Path) -> Listed:
    if isinstance(members, JsonObject | Mapping | Hypothesis):
        return Listed([members], lambda index: locate(path))
    if isinstance(members, str) or not isinstance(members, Iterable):
        name = path[-1] if isinstance(path[-1], str) else "each factor of G"
        raise InputError(f"a claim needs {name}, a list of hypotheses")
    listed = members.tolist() if isinstance(members, np.ndarray) else list(members)
    if listed and all(isinstance(cell, str) for cell in listed):
        # Many programs keep S as one hypothesis, not a list of one.
        return Listed([listed], lambda index: locate(path))
    return Listed(listed, lambda index: locate((*path, index)))
