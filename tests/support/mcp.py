"""MCP through the official client."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from mcp import Client

ERAS = {"legacy": "2025-11-25", "auto": "2026-07-28"}


def converse(url, era, script):
    async def connect():
        async with Client(url, mode=era) as client:
            assert client.protocol_version == ERAS[era]
            return await script(client)

    with ThreadPoolExecutor() as pool:  # Playwright may have this thread's event loop.
        return pool.submit(asyncio.run, connect()).result()


def call(client, tool, path="/mcp", **arguments):
    """One raw call, for tests that need no socket."""
    params = {"name": tool, "arguments": arguments}
    return client.post(path, jsonrpc="2.0", id=1, method="tools/call", params=params).json()[
        "result"
    ]


def text_of(result):
    return result["content"][-1]["text"]
