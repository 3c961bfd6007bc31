"""Locks by name that hold across threads and processes, and end with their holder."""

import fcntl
import hashlib
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def named(folder: Path, name: str) -> Iterator[None]:
    """Wait until nobody else holds `name`. Each name is one byte of one empty file."""
    offset = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=7).digest())
    descriptor = os.open(folder / "jobs.lock", os.O_CREAT | os.O_RDWR, 0o666)
    try:
        if os.geteuid() == 0:  # A file made by root must still serve the arena's own user.
            os.fchmod(descriptor, 0o666)
        byte = struct.pack("hhqqi", fcntl.F_WRLCK, os.SEEK_SET, offset, 1, 0)
        fcntl.fcntl(descriptor, fcntl.F_OFD_SETLKW, byte)
        yield
    finally:
        os.close(descriptor)
