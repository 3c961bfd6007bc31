import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from colosseum.errors import Refusal
from colosseum.store import facts
from tests.support.server import wait_for


def refuse(sql):
    raise Refusal("no", "No.")


def write_then_fail(sql):
    facts.put(sql, "half", "done")
    raise ValueError


@pytest.mark.parametrize(("neighbour", "stored"), [(refuse, {"ours"}), (write_then_fail, set())])
def test_a_group_stores_exactly_what_it_acknowledges(arena, neighbour, stored):
    commits, go = arena.core.group_commit, threading.Event()
    with ThreadPoolExecutor() as pool:
        pool.submit(commits.run, lambda sql: go.wait())
        wait_for(lambda: commits._has_leader and not commits._waiting)
        ours = pool.submit(commits.run, lambda sql: facts.put(sql, "ours", "done"))
        theirs = pool.submit(commits.run, neighbour)
        wait_for(lambda: len(commits._waiting) == 2)
        go.set()
    assert theirs.exception() and (ours.exception() is None) == bool(stored)
    assert {name for (name,) in arena.sql("SELECT name FROM facts WHERE value = 'done'")} == stored
