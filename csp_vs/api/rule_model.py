"""The model that `rules` gives: applied, saved, loaded and exported."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from csp_vs.errors import InputError
from csp_vs.formats.models.loading import model_from_json, read_model
from csp_vs.formats.models.saved import SavedModel, used_attributes
from csp_vs.formats.source import Source
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.instances import Instances
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Row
from csp_vs.render import rule_exports, sql
from csp_vs.render.notebook import preformatted
from csp_vs.render.rules import RulePrediction, model_text
from csp_vs.render.spreadsheet import csv_text
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import timed
from csp_vs.runtime.files import Location, write_text
from csp_vs.text.cells import fold
from csp_vs.text.messages import mention

#: Rows are turned into text this many at a time, so that a large table is never held as text.
_BLOCK_ROWS = 10_000


class RuleModel:
    """An ordered list of rules and a default. The first rule that covers a row gives its class."""

    def __init__(self, saved: SavedModel) -> None:
        self.saved = saved
        self.classes = saved.rules.classes
        self.default = self.classes[saved.rules.default]
        self.optimal, self.uncovered = saved.search.optimal, saved.search.uncovered
        self.ids = saved.search.ids

    @property
    def rules(self) -> list[tuple[Hypothesis, str]]:
        """Each rule's hypothesis and class."""
        return [(rule.hypothesis, self.classes[rule.label]) for rule in self.saved.rules.rules]

    def predict(self, instances: Any) -> list[RulePrediction]:
        """One answer for each row of a path, a DataFrame or a list."""
        answers = [RulePrediction(label, n) for n, (_, label) in enumerate(self.rules, 1)]
        answers.append(RulePrediction(self.default, None))
        return [answers[index] for index in self.first_rules(instances).tolist()]

    def classify(self, row: Row) -> str:
        """The class of one instance: a list of cells, or a dict of those that the rules use."""
        language = self.saved.rules.language
        cells = language.cells(row, used_attributes(self.saved.rules))
        return self.predict(replace(Grid.of([(0, cells)]), names=language.names))[0].label

    def first_rules(self, instances: Any) -> Ints:
        """For each row, the index of the rule that decides it, or -1 for the default."""
        if not isinstance(instances, Instances):
            instances = self.saved.read_instances(instances)
        return self.saved.rules.first_rule(instances.points)

    def to_json(self) -> dict[str, Any]:
        return self.saved.to_json()

    def save(self, path: Location) -> None:
        write_text(path, self.saved.json_text())

    def export(self, to: str) -> str:
        if not isinstance(to, str) or to not in MODEL_EXPORTS:
            choices = ", ".join(MODEL_EXPORTS)
            raise InputError(f"cannot export a model to {mention(to)}: choose from {choices}")
        return MODEL_EXPORTS[to](self)

    def __repr__(self) -> str:
        saved = self.saved
        return "".join(model_text(saved.rules, saved.search, saved.origin.target)).rstrip("\n")

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


def load_model(source: Location | Mapping[str, Any]) -> RuleModel:
    """From a file that `save` or `rules --out` wrote, or from what `to_json` gave."""
    if isinstance(source, Mapping):
        return RuleModel(model_from_json(source))
    return RuleModel(read_model(Source.open(source)))


def _sql(model: RuleModel) -> str:
    origin, spelling = model.saved.origin, model.saved.rules.language.spelling
    cells = sql.Cells(spelling, origin.spellings, origin.has_decimal_commas)
    return sql.case_expression(model.rules, model.default, cells)


MODEL_EXPORTS: dict[str, Callable[[RuleModel], str]] = {
    "sql": _sql,
    "csv": lambda model: rule_exports.rules_csv(model.saved.rules),
    "latex": lambda model: rule_exports.rules_latex(model.saved.rules),
    "sympy": lambda model: rule_exports.rules_sympy(model.saved.rules),
}


def labelled_csv(table: Grid, predictions: list[RulePrediction]) -> Iterator[str]:
    """The rows with their own cells, then the label and the rule (empty for the default)."""
    names = list(table.names or [])
    for name in RulePrediction._fields:
        while name in map(fold, names):
            name = f"predicted_{name}"
        names.append(name)
    yield csv_text([names])
    for start in timed(range(0, len(table), _BLOCK_ROWS)):
        rows = range(start, min(start + _BLOCK_ROWS, len(table)))
        yield csv_text([*table.row(row), *predictions[row]] for row in rows)
