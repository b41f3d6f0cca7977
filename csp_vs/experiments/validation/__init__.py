"""Cross-validation: how well a learner does on rows that it has not seen."""
