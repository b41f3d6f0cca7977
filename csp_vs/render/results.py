"""S and G as JSON, written as they are found. `docs/commands.md` lists the keys."""

import json
from collections.abc import Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Any

from csp_vs.model.claim import RESULT_FORMAT
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.render.learned import Learned, LearnedDnf, has_sets, note_on_G
from csp_vs.render.listing import Listing
from csp_vs.render.members import JSON, json_items, json_sets, members_text
from csp_vs.text.messages import digits

#: This much text is held in memory at a time.
_PIECE = 1 << 22


def _pairs(data: dict[str, Any]) -> str:
    return ",\n ".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())


def _heading(problem: Problem, status: str) -> dict[str, Any]:
    return {
        "format": RESULT_FORMAT,
        "status": status,
        "attributes": problem.language.names,
        "rows": len(problem),
        "missing_cells": int(problem.missing_counts.sum()),
    }


def _members_then_sets(listing: Listing, problem: Problem) -> Iterator[str]:
    """One search serves both lists. The second waits in a file, so that memory stays flat."""
    style = json_sets(problem.language)
    with SpooledTemporaryFile(_PIECE, "w+", encoding="ascii") as sets:

        def keep(block: Packed) -> None:
            for text in members_text([block], style):
                sets.write(text)

        listing.on_block = keep
        yield from json_items(listing.text_with_progress(JSON))
        yield '],\n "hitting_sets": ['
        sets.seek(0)
        yield from json_items(iter(partial(sets.read, _PIECE), ""))


def learned_json(
    learned: Learned, limit: int, trace: dict[str, Any] | None = None, with_sets: bool = False
) -> Iterator[str]:
    """If the time runs out, this finishes the JSON and then raises `Undecided`.

    `with_sets` lists a hypergraph's G once more, as lists of vertices. `trace` is more keys.
    """
    problem = learned.problem
    head = _heading(problem, learned.status) | {"collapsed_at": learned.collapsed_at}
    if learned.dropped is not None:
        head["dropped"] = learned.dropped
    if note := note_on_G(problem):
        head["note"] = note
    if learned.max_literals is not None:
        head["max_literals"] = learned.max_literals
    if problem.is_tolerant:
        head |= problem.thresholds._asdict()
    yield f'{{{_pairs(head)},\n "S": ['
    if isinstance(learned.S, list):
        yield ", ".join(json.dumps(member.to_json()) for member in learned.S)
        is_whole, stop = True, None
    else:
        specific = Listing(learned.S, limit)
        yield from json_items(specific.text_with_progress(JSON))
        is_whole, stop = specific.complete, specific.stop
    yield f'],\n {_pairs({"S_complete": is_whole})},\n "G": ['
    listing = Listing(learned.G, limit, learned.first_of_G(limit))
    if with_sets and has_sets(problem):
        yield from _members_then_sets(listing, problem)
    else:
        yield from json_items(listing.text_with_progress(JSON))
    tail: dict[str, Any] = {"G_complete": listing.complete and not listing.omits_members()}
    if learned.max_literals is not None:
        tail["slice_complete"] = listing.complete
    stop = stop or listing.stop
    if stop:
        tail["stopped"] = str(stop)
    tail |= trace or {}
    if listing.only_empty:
        yield "null"
    yield f"],\n {_pairs(tail)}}}\n"
    if stop:
        raise stop


def dnf_json(learned: LearnedDnf, limit: int, model: dict[str, Any] | None = None) -> Iterator[str]:
    S, G = learned.S, learned.G
    data = _heading(learned.problem, learned.status) | {
        "terms": learned.terms,
        "hypothesis": None if learned.hypothesis is None else learned.hypothesis.to_json(),
        "size": None if learned.size is None else digits(learned.size),
        "S": None if S is None else [member.to_json() for member in S[: limit or None]],
        "S_complete": S is not None and len(S) <= (limit or len(S)),
        "G": None if G is None else [member.to_json() for member in G[: limit or None]],
        "G_complete": G is not None and len(G) <= (limit or len(G)),
    }
    if model is not None:
        data["model"] = model
    if learned.not_listed:
        data["note"] = f"S and G were not listed ({learned.not_listed})"
    yield f"{{{_pairs(data)}}}\n"
