"""Running someone's command so that its time, its output and its child processes all end."""

import os
import re
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import psutil

HEAD_BYTES, TAIL_BYTES = 16 * 1024, 48 * 1024  # What is kept of the output.
_POLL_SECONDS = 0.05  # Between looks at a program that prints nothing.
_CHUNK = 1024 * 1024  # The most that a pipe can hold.


class Ended(NamedTuple):
    status: int | None  # None if it had to be stopped. A signal's number is negative.
    output: str
    seconds: float


class _Output:
    """The start and the end of a stream, however long it runs."""

    def __init__(self) -> None:
        self._kept, self._dropped = bytearray(), 0

    def add(self, chunk: bytes) -> None:
        self._kept += chunk
        if (excess := len(self._kept) - HEAD_BYTES - TAIL_BYTES) > 0:
            del self._kept[HEAD_BYTES : HEAD_BYTES + excess]
            self._dropped += excess

    def text(self) -> str:
        kept = bytes(self._kept)
        if self._dropped:
            # The words at the cut go too: half a secret would not be known for one.
            head = re.sub(rb"\A\S{0,300}", b"", kept[:HEAD_BYTES][::-1])[::-1]
            tail = re.sub(rb"\A\S{0,300}", b"", kept[HEAD_BYTES:])
            dropped = self._dropped + len(kept) - len(head) - len(tail)
            kept = head + f"\n[{dropped:,} bytes left out]\n".encode() + tail
        return kept.decode(errors="replace")


def run(command: str, variables: Mapping[str, str], timeout: float, stop: threading.Event) -> Ended:
    """Run a shell command until it exits, times out or is stopped, then kill all that it began."""
    output, began = _Output(), time.monotonic()
    with subprocess.Popen(
        command,
        shell=True,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdout is not None
        pipe = process.stdout.fileno()
        try:
            _follow(process, pipe, output, began + timeout, stop)
            status, seconds = process.poll(), time.monotonic() - began
        finally:
            _kill_session(process.pid)
        os.set_blocking(pipe, False)  # A daemon may hold its other end for ever.
        with suppress(BlockingIOError):
            output.add(os.read(pipe, _CHUNK))
    return Ended(status, output.text(), seconds)


def _follow(
    process: subprocess.Popen[bytes],
    pipe: int,
    output: _Output,
    deadline: float,
    stop: threading.Event,
) -> None:
    """Collect the output for as long as the program runs and may run."""
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        while process.poll() is None and time.monotonic() < deadline and not stop.is_set():
            if not selector.select(_POLL_SECONDS):
                continue
            if chunk := os.read(pipe, _CHUNK):
                output.add(chunk)
            else:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)


def _kill_session(leader: int) -> None:
    """Kill a session's processes and their descendants, even those in groups of their own."""
    family: set[psutil.Process] = set()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == leader and (member := psutil.Process(pid)) not in family:
                family |= {member, *member.children(recursive=True)}
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)  # In one step, so that none of these can fork meanwhile.
    for member in family:
        with suppress(psutil.Error):
            member.kill()
