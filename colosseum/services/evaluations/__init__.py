"""Evaluations: their suites, records, scores and comparisons, whoever plays them."""
