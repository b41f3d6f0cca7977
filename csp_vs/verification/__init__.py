"""Proofs that S and G are right. `docs/soundness.md` gives the argument."""
