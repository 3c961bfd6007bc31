import pytest

from tests.support.walk import finish_runs


@pytest.fixture
def ends(arena, nova):
    return finish_runs(arena, nova)
