"""Full disks and crashes."""

import itertools
import os
import shutil
import sys
from contextlib import contextmanager

_STEPS = {"open", "os.rename", "os.mkdir", "os.rmdir", "os.remove", "sqlite3.connect"}
_CRASHED = 9


@contextmanager
def only_free(disk, size):
    filler = disk / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(disk).free - size))
    try:
        yield
    finally:
        filler.unlink()


def crashes(work, under, step):
    """Run `work` in a process that dies before its `step`th use of a file, if it has one."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, _CRASHED)
        return status == _CRASHED
    steps = itertools.count()

    def die_on_time(event, arguments):
        if event in _STEPS and str(under) in str(arguments[0]) and next(steps) == step:
            os._exit(_CRASHED)

    try:
        sys.addaudithook(die_on_time)
        work()
        os._exit(0)
    finally:
        os._exit(1)
