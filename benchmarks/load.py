"""Servers on loopback, and a load generator that is light enough to share their machine."""

import asyncio
import json
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.server import BIN, Server

TIME_LIMIT = 120


def arena_server(folder: Path, **settings: object) -> closing[Server]:
    return closing(Server(folder, [BIN / "colosseum", "serve", "--port", "{port}"], **settings))


def request(path: str, body: object = None, headers: dict[str, str] | None = None) -> bytes:
    """A GET, or a POST of `body`: a form if it is text, else JSON."""
    headers = {"Host": "127.0.0.1:8000"} | (headers or {})
    data = b""
    if body is not None:
        is_form = isinstance(body, str)
        data = (body if is_form else json.dumps(body)).encode()
        kind = "x-www-form-urlencoded" if is_form else "json"
        headers |= {"Content-Type": f"application/{kind}", "Content-Length": str(len(data))}
    lines = [f"{'POST' if data else 'GET'} {path} HTTP/1.1", *map(": ".join, headers.items())]
    return "\r\n".join([*lines, "", ""]).encode() + data


def processes(server: Server) -> list[Path]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[2]) == server.process.pid:
                found.append(stat.parent)
    return found


def cpu_seconds(server: Server) -> float:
    """User and kernel time of the server's process group, from Linux's clock for each process."""
    return sum(time.clock_gettime(~int(process.name) << 3 | 2) for process in processes(server))


def megabytes(server: Server) -> float:
    """Proportional set size, which counts shared pages once."""
    rollups = (process.joinpath("smaps_rollup").read_text() for process in processes(server))
    return sum(int(text.split("Pss:")[1].split()[0]) for text in rollups) / 1024


@dataclass
class Tally:
    latencies: list[float] = field(default_factory=list)
    statuses: Counter[int] = field(default_factory=Counter)
    largest: int = 0
    cpu: float = 0.0
    wall: float = 0.0

    @property
    def cpu_us(self) -> float:
        return self.cpu / len(self.latencies) * 1e6

    @property
    def per_second(self) -> float:
        return len(self.latencies) / self.wall

    @property
    def errors(self) -> int:
        return self.statuses.total() - self.statuses[200]

    def ms(self, percentile: int) -> float:
        return statistics.quantiles(self.latencies, n=100)[percentile - 1] * 1000


class Connection:
    def __init__(self, port: int, tally: Tally) -> None:
        self._port, self._tally = port, tally
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, message: bytes, since: float | None = None) -> bytes:
        began = since or time.perf_counter()
        self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
        reader, writer = self._streams
        writer.write(message)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        length = b"0" if head[9:12] == b"204" else head.split(b"content-length:")[1].split()[0]
        body = await reader.readexactly(int(length))
        self._tally.latencies.append(time.perf_counter() - began)
        failed_call = b'"isError":true' in body or body.startswith(b'{"jsonrpc":"2.0","id":1,"err')
        refused_input = b"x-outcome" in head and b"x-outcome: landed" not in head
        self._tally.statuses[0 if failed_call or refused_input else int(head[9:12])] += 1
        self._tally.largest = max(self._tally.largest, len(body))
        if b"connection: close" in head:
            self.close()
        return body

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


def run(server: Server, scripts: Iterable[Sequence[bytes]], connections: int = 8) -> Tally:
    """Each script is sent in order on one connection, as fast as it is answered."""
    tally, waiting = Tally(), iter(scripts)

    async def client() -> None:
        with closing(Connection(server.port, tally)) as connection:
            for script in waiting:
                for message in script:
                    await connection.send(message)

    async def everyone() -> None:
        await asyncio.wait_for(asyncio.gather(*(client() for _ in range(connections))), TIME_LIMIT)

    cpu, began = cpu_seconds(server), time.perf_counter()
    asyncio.run(everyone())
    tally.wall, tally.cpu = time.perf_counter() - began, cpu_seconds(server) - cpu
    return tally
