"""A model as CSV, LaTeX and sympy source. `sql.py` writes the fourth format."""

from csp_vs.model.rules import RuleList
from csp_vs.render import latex
from csp_vs.render.rules import default_coverage
from csp_vs.render.spreadsheet import csv_text
from csp_vs.runtime.budget import timed
from csp_vs.text.notation import show_named


def rules_csv(model: RuleList) -> str:
    rows: list[list[object]] = [["rule", "class", "conditions", "positives", "negatives"]]
    for number, rule in enumerate(timed(model.rules), 1):
        pairs = rule.hypothesis.constraints.items()
        conditions = " & ".join(show_named(model.language[at], c) for at, c in pairs)
        rows.append([number, model.classes[rule.label], conditions, rule.positives, rule.negatives])
    rows.append(["default", model.classes[model.default], "", *default_coverage(model)])
    return csv_text(rows)


def rules_latex(model: RuleList) -> str:
    def conclusion(label: int, positives: int, negatives: int) -> str:
        name = latex.escape(model.classes[label])
        return rf"& \quad \Rightarrow \text{{{name}}} \quad ({positives}^+, {negatives}^-)"

    rows = []
    for number, rule in enumerate(model.rules, 1):
        first, *others = latex.lines_of(rule.hypothesis, named=True)
        rows += [rf"{number}.\; & {first}", *(f"& {line}" for line in others)]
        rows.append(conclusion(rule.label, rule.positives, rule.negatives))
    rows += [r"& \text{otherwise}", conclusion(model.default, *default_coverage(model))]
    return latex.aligned(rows)


def rules_sympy(model: RuleList) -> str:
    """Python source. Names, values and classes appear only inside string literals."""
    from sympy import srepr

    pairs = "".join(
        f"    ({srepr(rule.hypothesis.to_sympy())}, {model.classes[rule.label]!r}),\n"
        for rule in timed(model.rules)
    )
    return (
        "from sympy import *\n\n# The first condition that holds gives the class.\n"
        f"rules = [\n{pairs}]\ndefault = {model.classes[model.default]!r}\n"
    )
