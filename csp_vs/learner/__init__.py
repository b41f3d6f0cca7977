"""Explicit version-space algorithms. Nothing here imports the oracle."""
