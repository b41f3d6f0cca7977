"""Rules from the members of G, for any number of classes. No files and no text."""

from csp_vs.induction.default import default_model
from csp_vs.induction.smallest import smallest_model
from csp_vs.induction.task import Induced
from csp_vs.induction.top import top_rules

__all__ = ["Induced", "default_model", "smallest_model", "top_rules"]
