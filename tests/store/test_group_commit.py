import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from colosseum.errors import Refusal
from colosseum.store import facts
from tests.support.server import wait_for


def store(name, sql):
    facts.put(sql, name, "done")
    return name


def stored_names(arena):
    return {name for (name,) in arena.sql("SELECT name FROM facts WHERE value = 'done'")}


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
    assert stored_names(arena) == stored


def test_an_undoable_job_that_refuses_late_costs_its_group_nothing(arena):
    def write_then_refuse(sql):
        facts.put(sql, "half", "done")
        refuse(sql)

    commits, go = arena.core.group_commit, threading.Event()
    with ThreadPoolExecutor() as pool:
        pool.submit(commits.run, lambda sql: go.wait())
        wait_for(lambda: commits._has_leader and not commits._waiting)
        jobs = [
            pool.submit(commits.run_undoable, job)
            for job in (partial(store, "one"), write_then_refuse, partial(store, "two"))
        ]
        wait_for(lambda: len(commits._waiting) == 3)
        go.set()
    assert (jobs[0].result(), jobs[1].exception().code, jobs[2].result()) == ("one", "no", "two")
    assert stored_names(arena) == {"one", "two"}


def test_every_job_of_a_crowd_is_stored_and_gets_its_own_result(arena):
    names = [f"job {number}" for number in range(300)]
    with ThreadPoolExecutor(16) as pool:
        results = pool.map(arena.core.group_commit.run, (partial(store, name) for name in names))
        assert list(results) == names
    assert stored_names(arena) == set(names)
