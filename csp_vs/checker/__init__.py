"""All that a verdict trusts. `docs/soundness.md` gives the argument."""
