"""Cross-validates the default model beside RIPPER and CART, and prints the table of the docs.

python benchmarks/accuracy.py DATA [--half tuning|held-out]
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from csp_vs.experiments.validation.rule_lists import conditions_in
from csp_vs.induction import default_model
from csp_vs.model.kinds import plain_attribute
from csp_vs.model.problem import Problem
from csp_vs.model.rules import Examples

#: Each distinct data set once, in alphabetical order: its file, and its columns that are names.
#: The halves alternate.
TABLES = {
    "car": ("more/car.arff", []),
    "iris": ("iris.csv", []),
    "kr-vs-kp": ("more/kr-vs-kp.arff", []),
    "lymphography": ("more/lymphography.arff", []),
    "monks-1": ("monks-1.test.arff", []),
    "monks-3": ("monks-3.test.arff", []),
    "mushroom": ("mushroom.arff", []),
    "soybean": ("soybean.arff", []),
    "splice": ("splice.arff", [0]),
    "tic-tac-toe": ("tic-tac-toe.arff", []),
    "vote": ("vote.arff", []),
    "weather": ("weather.numeric.arff", []),
    "wine": ("more/wine.arff", []),
    "zoo": ("zoo.data", [0]),
}
HALVES = {"tuning": list(TABLES)[::2], "held-out": list(TABLES)[1::2]}
FOLDS = 10


def load(folder, name):
    """The attributes as a DataFrame, and the classes. No learner's own reader is used."""
    file, names = TABLES[name]
    if file.endswith(".arff"):
        text = (folder / file).read_text("latin-1").splitlines()
        lines = [line.strip() for line in text if line.strip() and not line.startswith("%")]
        header = [line for line in lines if line.lower().startswith("@attribute")]
        rows = [line.split(",") for line in lines if not line.startswith("@")]
        frame = pd.DataFrame([[cell.strip(" '") for cell in row] for row in rows])
        frame = frame.mask(frame == "?")
        frame = frame.astype({at: float for at, line in enumerate(header) if "{" not in line})
    else:
        frame = pd.read_csv(folder / file, header=None)
    target = frame.columns[0 if name.startswith(("monks", "wine")) else -1]
    X = frame.drop(columns=[target, *names]).rename(columns=lambda at: f"a{at}")
    return X, frame[target].astype(str).to_numpy(object)


def cells(X):
    return X.astype(object).where(X.notna(), "?").astype(str).to_numpy().tolist()


def examples_of(X, y):
    """Columns of words list their values, as in ARFF. Those of numbers are left to the learner."""
    attributes = [
        plain_attribute(name, None if column.dtype.kind in "if" else sorted(set(column.dropna())))
        for name, column in X.items()
    ]
    problem = Problem.of(attributes, cells(X), [False] * len(X))
    classes, labels = np.unique(y, return_inverse=True)
    return Examples(problem.language, problem.points, labels, tuple(classes))


def ours(X, y, train, test):
    """Each learner gives its predictions and its number of conditions."""
    examples = examples_of(X.iloc[train], y[train])
    model = default_model(examples).model
    language = model.language
    # A word that the training rows lack counts as a missing cell.
    known = X.iloc[test].copy()
    for attribute in language:
        if attribute.declared:
            column = known[attribute.name]
            known[attribute.name] = column.where(column.isin(attribute.values))
    points = np.array([language.encode(row) for row in cells(known)])
    return np.array(model.classes, object)[model.predict(points)], conditions_in(model)


def cart(X, y, train, test):
    encoded = pd.get_dummies(X).to_numpy(float)
    tree = DecisionTreeClassifier(random_state=0).fit(encoded[train], y[train])
    return tree.predict(encoded[test]), int(tree.tree_.node_count - tree.get_n_leaves())


def ripper(X, y, train, test):
    """From the rarest class to the commonest, each against those that are left."""
    import wittgenstein

    X = X.apply(lambda c: c if c.dtype.kind in "if" else c.fillna("?").astype(object))
    *order, default = pd.Series(y[train]).value_counts(ascending=True).index
    predicted, is_open, conditions = (
        np.full(len(test), default, object),
        np.ones(len(test), bool),
        0,
    )
    for label in order:
        learner = wittgenstein.RIPPER(random_state=0)
        learner.fit(X.iloc[train], (y[train] == label).astype(int), pos_class=1)
        conditions += sum(len(rule.conds) for rule in learner.ruleset_.rules)
        covered = np.array(learner.predict(X.iloc[test]), bool)
        predicted[is_open & covered] = label
        is_open &= ~covered
        train = train[y[train] != label]
    return predicted, conditions


def cross_validate(learner, X, y):
    """Accuracy in percent, mean conditions, and the longest fold in seconds of processor time."""
    folds = min(FOLDS, pd.Series(y).value_counts().max())
    right, sizes, longest = 0, [], 0
    for train, test in StratifiedKFold(folds, shuffle=True, random_state=0).split(X, y):
        start = time.process_time()
        predicted, conditions = learner(X, y, train, test)
        longest = max(longest, time.process_time() - start)
        right += int((predicted == y[test]).sum())
        sizes.append(conditions)
    return 100 * right / len(y), float(np.mean(sizes)), longest


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=HALVES)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| Table | Ours % | RIPPER % | CART % | Our conditions | RIPPER's | CART's tests |")
    print("| --- |" + " ---: |" * 6)
    longest = 0
    for half in [options.half] if options.half else HALVES:
        rows = []
        for name in HALVES[half]:
            X, y = load(options.folder, name)
            results = (cross_validate(learner, X, y) for learner in (ours, ripper, cart))
            accuracies, sizes, seconds = zip(*results)
            longest = max(longest, seconds[0])
            rows.append([*accuracies, *sizes])
            print(f"| {name} |", *(f"{figure:.1f} |" for figure in rows[-1]), flush=True)
        print(f"| **Mean, {half}** |", *(f"**{x:.1f}** |" for x in np.mean(rows, axis=0)))
    print(f"\nOur longest fold took {longest:.1f} s.")


if __name__ == "__main__":
    main()
