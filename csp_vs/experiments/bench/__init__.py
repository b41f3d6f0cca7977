"""Benchmark suites: their files, a runner and its reports."""
