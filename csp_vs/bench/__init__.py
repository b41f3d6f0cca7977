"""Benchmark suites and comparisons: generators, a runner and its reports."""
