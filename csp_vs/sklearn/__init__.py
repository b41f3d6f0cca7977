"""Classifiers for scikit-learn. They need the extra `sklearn`."""

from csp_vs.sklearn.rules import RuleClassifier
from csp_vs.sklearn.version_space import VersionSpaceClassifier

__all__ = ["RuleClassifier", "VersionSpaceClassifier"]
