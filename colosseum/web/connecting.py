"""What to paste into each of the usual MCP clients, to connect it to this arena."""

import json
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from colosseum.games.registry import DEFAULT_MODE
from colosseum.phrases import phrase
from colosseum.web.registry import GAME_PAGES
from colosseum.wire.registry import APIS


class Setup(NamedTuple):
    client: str
    where: str
    text: str


def page_values(base_url: str) -> dict[str, object]:
    """Return what a page needs to import parts/connect.html and each game's own lines."""
    templates = [pages.connect_template for pages in GAME_PAGES.values() if pages.connect_template]
    return {"setups": _setups(base_url), "connect_templates": templates}


def _setups(base_url: str) -> list[Setup]:
    """Return each client's set-up for every game; or none, if the arena's address is unknown."""
    if base_url.endswith("://"):  # Werkzeug drops a Host that holds anything but an address.
        return []
    servers = {
        "colosseum" if game == DEFAULT_MODE.game else game: base_url + api.mcp_path
        for game, api in APIS.items()
    }

    def commands(client: str, line: str) -> Setup:
        lines = (line.format(name=name, url=shlex.quote(url)) for name, url in servers.items())
        return Setup(client, phrase("Run once in a terminal"), "\n".join(lines))

    direct = {name: {"url": url} for name, url in servers.items()}
    typed = {name: {"type": "http", "url": url} for name, url in servers.items()}
    # Claude Desktop's own connectors call from the cloud, and so cannot reach a private arena.
    plain = ["--allow-http"] if base_url.startswith("http:") else []
    bridged = {
        name: {"command": "npx", "args": ["-y", "mcp-remote", url, *plain]}
        for name, url in servers.items()
    }
    desktop = phrase(
        "Add to %(file)s and restart. Needs Node.js", file="claude_desktop_config.json"
    )
    return [
        commands("Claude Code", "claude mcp add --transport http {name} {url}"),
        Setup("Claude Desktop", desktop, _config("mcpServers", bridged)),
        Setup("Cursor", _add_to("~/.cursor/mcp.json"), _config("mcpServers", direct)),
        Setup("VS Code", _add_to(".vscode/mcp.json"), _config("servers", typed)),
        commands("Codex", "codex mcp add {name} --url {url}"),
        commands("Gemini CLI", "gemini mcp add --transport http {name} {url}"),
        Setup(
            phrase("Other clients"),
            phrase("Streamable HTTP addresses"),
            "\n".join(servers.values()),
        ),
    ]


def _add_to(file: str) -> str:
    return phrase("Add to %(file)s", file=file)


def _config(key: str, servers: Mapping[str, object]) -> str:
    """Return the JSON with a line for each server."""
    lines = ",\n".join(f'    "{name}": {json.dumps(each)}' for name, each in servers.items())
    return f'{{\n  "{key}": {{\n{lines}\n  }}\n}}'
