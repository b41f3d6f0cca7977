"""Which column is the label. Which of its labels is positive is a matter for `labels.py`."""

from csp_vs.errors import InputError
from csp_vs.formats.tables.columns import Columns
from csp_vs.formats.tables.labels import is_whole_pair, known_positive
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.messages import listing

#: Names that mark a column as the label, wherever it stands.
LABEL_NAMES = {"class", "label", "target"}
#: Names that confirm the last column, but elsewhere are as likely to be attributes.
LAST_LABEL_NAMES = LABEL_NAMES | {"y", "outcome", "result", "decision", "goal", "output"}
#: With more values than this, most of them unique, a column holds measurements and not classes.
_FEW_CLASSES = 10
_MOST_SUGGESTIONS = 4


def find_target(columns: Columns) -> int:
    """The column that `--target` gives, or else the last, unless another is named as the label."""
    given = columns.options.target
    if given is not None:
        target = columns.find(given, "--target")
        if target in columns.ignored:
            raise InputError(f"column {columns.mention(target)} is given to --target and --ignore")
        return target
    last = last_column(columns)
    named = [
        at
        for at in range(last)
        if fold(columns.names[at]) in LABEL_NAMES and at not in columns.ignored
    ]
    # A format that names every column but the last has set that one aside for the label.
    is_set_aside = bool(columns.body.names) and not columns.names[last]
    if not named or is_set_aside or fold(columns.names[last]) in LAST_LABEL_NAMES:
        return last
    candidates = _best_candidates(columns, named, last)
    if len(candidates) > 1:
        raise InputError(
            f"the label may be column {' or '.join(map(columns.mention, candidates))}:"
            " the last column is not the one named as a label. Say which with --target"
        )
    return candidates[0]


def last_column(columns: Columns) -> int:
    """The last column that is not ignored."""
    for at in reversed(range(len(columns.names))):
        if at not in columns.ignored:
            return at
    raise InputError("--ignore leaves no column")


def _best_candidates(columns: Columns, named: list[int], last: int) -> list[int]:
    """Of the columns named as a label and the last one, those whose cells fit a label best."""
    candidates = [at for at in [*named, last] if _can_be_label(columns, at)]
    if len(candidates) < 2:
        return candidates or [last]
    holds_positive = columns.options.positive is not None and last in candidates
    # With `--positive` the label need not be a known pair, so a pair elsewhere proves nothing.
    if holds_positive and not _is_like_an_attribute(columns, named, last):
        return [last]
    paired = [at for at in candidates if known_positive(columns.values(at)) is not None]
    if paired == [last] and _shares_its_values(columns, last):
        return candidates  # Among other yes/no columns, a yes/no column is nothing special.
    return paired or candidates


def _is_like_an_attribute(columns: Columns, named: list[int], last: int) -> bool:
    """Whether the last column shares values with most of the columns that are surely attributes."""
    own = set(columns.values(last))
    others = [at for at in range(last) if at not in named and at not in columns.ignored]
    return 2 * sum(not own.isdisjoint(columns.values(at)) for at in others) > len(others)


def _can_be_label(columns: Columns, at: int) -> bool:
    values, positive = columns.values(at), columns.options.positive
    if positive is not None:
        return fold(cell_text(positive)) in map(fold, values)
    return has_few_values(columns, at)


def has_few_values(columns: Columns, at: int) -> bool:
    """Classes come again, so a column of many values needs two rows for each on average."""
    return len(columns.values(at)) <= max(_FEW_CLASSES, len(columns.body) // 2)


def _shares_its_values(columns: Columns, column: int) -> bool:
    """Whether most of the other columns, leaving one aside for the label, hold the same pair."""
    own = columns.values(column)
    others = [at for at in range(column) if at not in columns.ignored]
    alike = sum(known_positive([*own, *columns.values(at)]) is not None for at in others)
    return 2 * alike > len(others) - 1


def target_advice(columns: Columns, target: int) -> str:
    """The end of a message about bad labels: the other columns that could be the label."""
    if columns.options.target is not None or fold(columns.names[target]) in LAST_LABEL_NAMES:
        return ""
    advice = ". If the label is another column, name it with --target"
    likely = _likely_labels(columns, target)[:_MOST_SUGGESTIONS]
    shown = [f"{columns.mention(at)} ({listing(columns.values(at), 3)})" for at in likely]
    return f"{advice}: perhaps {' or '.join(shown)}" if shown else advice


def _likely_labels(columns: Columns, target: int) -> list[int]:
    """The columns that stand out as a label would: by name, by their values, or by being first."""
    missing, possible = columns.options.spelling.missing, {}
    for at in range(len(columns.names)):
        texts, _ = columns.body.column(at)
        is_full = not any(text in missing for text in texts)
        if is_full and len(texts) > 1 and at not in columns.ignored and _can_be_label(columns, at):
            possible[at] = texts
    pairs = [at for at, texts in possible.items() if is_whole_pair(texts)]
    likely = [at for at in possible if fold(columns.names[at]) in LAST_LABEL_NAMES]
    # A label stands first, or before a last column of remarks. Elsewhere a pair is an attribute.
    if pairs in ([0], [target - 1]):
        likely += pairs
    if 0 in possible and 0 not in pairs and 2 * len(possible[0]) <= len(columns.body):
        texts, _ = columns.body.column(target)
        if 2 * len(possible[0]) < len(texts) or any(text in missing for text in texts):
            likely.append(0)
    if columns.options.positive is not None and len(possible) <= _MOST_SUGGESTIONS:
        likely += possible
    return [at for at in dict.fromkeys(likely) if at != target]
