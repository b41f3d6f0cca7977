"""Audits, comparisons and benchmark suites. All three run their work through `harness.py`."""
