"""Keeps `make test` short."""

import pytest


def first_then_stress(names, cases, **options):
    """Parametrize a slow test: its first case runs every time, and the rest in the stress run."""
    first, *rest = cases
    spread = (case if isinstance(names, tuple) else [case] for case in rest)
    others = [pytest.param(*values, marks=pytest.mark.stress) for values in spread]
    return pytest.mark.parametrize(names, [first, *others], **options)
