"""An arena under real gunicorn."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx

from tests.support.client import HOOKS, NOON, ROOT, Client, let_time_pass

BIN = Path(sys.executable).parent


_NOT_INHERITED = ("COLOSSEUM_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "OPENROUTER_")
_NOT_INHERITED += ("DEEPSEEK_", "VLLM_", "LLAMA_")


def environment(folder, **settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
    ours = {f"COLOSSEUM_{k.upper()}": str(v) for k, v in ({"data": folder} | settings).items()}
    return inherited | ours


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


class Server(Client):
    """By default the product's own server, with a clock that `set_time` moves."""

    def __init__(
        self,
        folder,
        command=None,
        port=None,
        cwd=ROOT,
        now=NOON,
        wait=True,
        settled=True,
        **settings,
    ):
        self.folder, self.port = folder, port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._scratch = tempfile.TemporaryDirectory()
        self._log, self._clock = Path(self._scratch.name, "log"), Path(self._scratch.name, "clock")
        self.set_clock(now)
        if settled and (folder / "colosseum.db").exists() and not command:
            let_time_pass(folder, now)
        command = command or [sys.executable, "-m", "tests.support.timed", "{port}", self._clock]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [str(part).format(port=self.port) for part in command],
                env=environment(folder, **{"move_interval": 0} | settings),
                cwd=cwd,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.http = self.browser()
        if wait:
            self.wait()

    def browser(self):
        return httpx.Client(base_url=self.url, event_hooks=HOOKS, follow_redirects=True, timeout=30)

    def wait(self):
        def answers():
            assert self.process.poll() is None, self.log
            with suppress(httpx.TransportError):
                return self.get("/healthz").is_success

        try:
            wait_for(answers)
        except BaseException:
            self.close()
            raise

    def set_time(self, now):
        """Time has really passed."""
        self.set_clock(now)
        let_time_pass(self.folder, now)

    def set_clock(self, now):
        """The clock jumps, and runs on from there."""
        draft = self._clock.with_suffix(".draft")
        draft.write_text(str(now - time.time()))
        draft.replace(self._clock)

    @property
    def log(self):
        return self._log.read_text()

    def workers(self):
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text()
        return [int(pid) for pid in re.findall(r"\d+", children)]

    def close(self):
        """kill -9 for the process group that this object started."""
        self.http.close()
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
