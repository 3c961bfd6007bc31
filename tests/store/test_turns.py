"""Whoever waits for the write lock, or for a place to work, is not passed by a later comer."""

import fcntl
import threading
import time

from colosseum.services.places import Places
from colosseum.store.write_lock import WriteLock
from tests.support.server import wait_for


def is_locked(path):
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_a_writer_that_lets_go_cannot_pass_one_that_waits(tmp_path):
    busy, other = WriteLock(tmp_path), WriteLock(tmp_path)
    assert busy.acquire(0)
    waiting = threading.Thread(target=other.acquire, args=[time.monotonic() + 30])
    waiting.start()
    wait_for(lambda: is_locked(tmp_path / "next.lock"))
    busy.release()
    assert not busy.acquire(0)
    waiting.join()
    other.release()
    assert busy.acquire(0)


def test_places_go_in_order_of_arrival():
    places, served = Places(1), []

    def work(name):
        places.take()
        served.append(name)
        places.give_back()

    places.take()
    for number in range(3):
        threading.Thread(target=work, args=[number]).start()
        wait_for(lambda number=number: len(places._queue) > number)
    places.give_back()
    work("latecomer")
    assert served == [0, 1, 2, "latecomer"]
