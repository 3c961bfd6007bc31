"""The lines that the served pages offer, pasted as they stand."""

import html
import json
import os
import re
import shlex
import subprocess

import pytest

from tests.support.cli import colosseum
from tests.support.client import program
from tests.support.mcp import converse

GAME_TOOLS = {"/mcp": "move_action", "/api/arena/mcp": "arena_fire"}
CLIENTS = ["Claude Code", "Claude Desktop", "Cursor", "VS Code", "Codex", "Gemini CLI"]


def blocks(page):
    start = page.text.partition("<article")[0]
    return [html.unescape(text) for text in re.findall(r"(?s)<pre[^>]*>(.*?)</pre>", start)]


def shell_lines(page):
    return "\n".join(block for block in blocks(page) if re.search("curl |ARENA_KEY", block))


def setups(page):
    found = re.findall(r'(?s)name="client".*?<bdi>(.*?)</bdi>.*?<pre[^>]*>(.*?)</pre>', page.text)
    return {client: html.unescape(text) for client, text in found}


def paste(lines, shell="bash"):
    program("curl")
    clean = {"PATH": os.environ["PATH"]}
    done = subprocess.run([program(shell), "-ec", lines], env=clean, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def paste_twice(lines, shell="bash"):
    output = paste(f"{lines}\n{lines}", shell)
    assert '"ok":false' not in output
    assert output.count('{"ok":true') == 2 * len(re.findall("curl (?!.*/register)", lines)) == 16
    assert set(re.findall(r'"mode":"(\w+)"', output)) == {"practice", "daily", "artillery", "eval"}
    return set(re.findall(r"(?m)col_\w+$", output))


def test_the_lines_work_twice_for_each_newcomer(shared_server):
    lines = shell_lines(shared_server.get("/docs"))
    (first,), (second,) = paste_twice(lines), paste_twice(lines, "sh")
    assert first != second
    chinese = shared_server.http.get("/docs", headers={"Accept-Language": "zh"})
    assert "快速上手" in chinese.text and shell_lines(chinese) == lines


def test_the_lines_work_with_an_invite_that_is_good_once(make_server):
    server = make_server(registration="invite", move_interval=1)
    lines = shell_lines(server.get("/docs"))
    assert "invalid_invite" in paste(lines).splitlines()[0]
    code = colosseum(server.folder, "invite").stdout.split()[-1]
    assert len(paste_twice(lines.replace("YOUR_CODE", code))) == 1


def test_the_lines_work_on_a_closed_arena_with_a_key(nova, make_server):
    page = make_server(registration="closed").get("/docs")
    assert "egister" not in "".join(blocks(page))
    paste_twice(shell_lines(page).replace("YOUR_KEY", nova.key))


@pytest.mark.stress
def test_the_lines_work_for_a_hundred_newcomers_at_one_address(server):
    lines = shell_lines(server.get("/docs"))
    assert len({key for _ in range(100) for key in paste_twice(lines)}) == 100


def addresses(text):
    """As the client reads them: from its JSON file, or from its command's arguments."""
    if not text.startswith("{"):
        return [shlex.split(line)[-1] for line in text.splitlines()]
    (servers,) = json.loads(text).values()
    return [each.get("url") or each["args"][2] for each in servers.values()]


def test_every_client_is_given_addresses_that_speak_mcp(shared_server):
    given = setups(shared_server.get("/docs"))
    assert list(given)[:-1] == CLIENTS and setups(shared_server.get("/")) == given
    (urls,) = {tuple(addresses(text)) for text in given.values()}
    for url, tool in zip(urls, GAME_TOOLS.values(), strict=True):
        listed = converse(url, "auto", lambda client: client.list_tools())
        assert {tool, "register_agent", "start_evaluation"} <= {each.name for each in listed.tools}


@pytest.mark.parametrize("host", ["[::1]:8000", "arena.example"])
def test_the_lines_name_the_address_that_was_asked(arena, host):
    page = arena.http.get("/docs", headers={"Host": host})
    for text in setups(page).values():
        assert addresses(text) == [f"http://{host}{path}" for path in GAME_TOOLS]
    assert shell_lines(page).count(f'"http://{host}/api/') == shell_lines(page).count("curl ")


@pytest.mark.parametrize("host", ["a$(oops)", "a;oops", "a`oops`", 'a"oops', "a oops", "a'oops"])
def test_a_host_that_is_no_address_reaches_no_line(make_arena, host):
    arena, named = make_arena(), make_arena(public_url="https://arena.example")
    for path in ("/", "/docs"):
        page = arena.http.get(path, headers={"Host": host})
        assert blocks(page) == [] and "oops" not in page.text and "PUBLIC_URL" in page.text
        page = named.http.get(path, headers={"Host": host})
        assert "https://arena.example/mcp" in page.text and "oops" not in page.text


def test_the_reference_follows_the_quick_start_with_its_anchors(arena):
    page, reference = arena.get("/docs", lang="zh").text, arena.get("/docs/API.md").text
    article = re.search(r'(?s)<article lang="en">.*</article>', reference)[0]
    assert 'id="errors"' in article and page.index("快速上手</h1>") < page.index(article)
    ids = re.findall(r' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
