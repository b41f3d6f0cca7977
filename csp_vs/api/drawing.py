"""Pictures: the lattice, or a slide for each step of candidate elimination."""

import re
from itertools import pairwise
from pathlib import Path

from csp_vs.api.exports import export
from csp_vs.api.learn import VersionSpace
from csp_vs.errors import InputError
from csp_vs.model.problem import Problem, require_problem
from csp_vs.render import dot
from csp_vs.render.slides import slide
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.files import Location, opened, path_of, writing
from csp_vs.runtime.limits import require_at_most
from csp_vs.text.messages import mention, printable
from csp_vs.textbook.steps import steps

#: This many lines of G fit on a slide without making the type smaller.
SLIDE_LINES = 8
MAX_SLIDE_LINES = 100
MAX_DRAWN_ROWS = 500


def draw(problem: Problem, path: Location) -> None:
    """The lattice as an .svg, .png or .pdf file."""
    format = dot.format_of(path)
    picture = dot.picture(export(problem, "dot"), format)
    with opened(path) as file:
        file.write(picture)


def draw_trace(problem: Problem, path: Location, limit: int = SLIDE_LINES) -> list[Path]:
    """A picture of the start, and of each row up to any collapse. Returns their files.

    For `steps.png` those are `steps-0.png`, `steps-1.png` and so on. No file is replaced.
    `limit` is the most lines that a picture gives to G.
    """
    require_problem(problem)
    problem.require_plain("draw --trace")
    if not isinstance(limit, int) or not 1 <= limit <= MAX_SLIDE_LINES:
        raise InputError(
            f"a picture's limit is from 1 to {MAX_SLIDE_LINES} lines of G, not {mention(limit)}"
        )
    format, model = dot.format_of(path), path_of(path)
    _require_no_series(model)
    drawn = problem.select(slice(VersionSpace(problem).collapsed_at))
    require_at_most(len(drawn), MAX_DRAWN_ROWS, "rows to draw one by one")

    # All are made before any is written, so that running out of time leaves nothing behind.
    trace = list(steps(drawn, limit, lambda member: member))
    pictures = {}
    for before, step in pairwise([trace[0], *trace]):
        check_time()
        number = str(step.row).zfill(len(str(len(drawn))))
        name = model.with_stem(f"{model.stem}-{number}")
        pictures[name] = dot.picture(slide(drawn, before, step, limit), format, shape=16 / 9)
    for name, picture in pictures.items():
        with opened(name) as file:
            file.write(picture)
    return list(pictures)


def _require_no_series(model: Path) -> None:
    """The user did not name these files. Even one with another number would pass for a step."""
    numbered = re.compile(rf"{re.escape(model.stem)}-\d+{re.escape(model.suffix)}", re.IGNORECASE)
    with writing(model):
        taken = sorted(file for file in model.parent.iterdir() if numbered.fullmatch(file.name))
    if taken:
        raise InputError(
            f"{printable(str(taken[0]))} exists: remove the earlier steps, or choose another name"
        )
