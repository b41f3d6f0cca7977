"""Audits, comparisons and benchmark suites."""
