"""`colosseum eval --agent`, with real programs."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys

import psutil
import pytest

from colosseum.evals import programs
from colosseum.services.evaluations.plan import short_form
from tests.support.cli import colosseum
from tests.support.client import ROOT
from tests.support.server import environment, wait_for

ONE_MAP = "--tiers=1", "--maps=1"
PRELUDE = f"""
import os, subprocess, sys, time, urllib.request
from pathlib import Path
sys.path.insert(0, {str(ROOT / "examples")!r})
from python_agent import BASE, call, solve
os.chdir(Path(__file__).parent)
key = os.environ["API_KEY"]
def state(): return call("/api/state", api_key=key)
def win(): call("/api/move", api_key=key, moves=solve(state()["grid"]))
def leave_children():
    ways = {{}}, {{"process_group": 0}}, {{"start_new_session": "detach" in sys.argv}}
    pids = [subprocess.Popen(["sleep", "60"], **way).pid for way in ways]
    Path("draft").write_text(" ".join(map(str, [os.getpid(), *pids])))
    Path("draft").rename("pids")
"""


def example(name):
    return shlex.join([sys.executable, str(ROOT / "examples" / name)])


@pytest.fixture
def program(tmp_path):
    """Writes a script, and returns the command that runs it."""

    def write(source):
        (tmp_path / "agent.py").write_text(PRELUDE + source)
        return shlex.join([sys.executable, "-u", str(tmp_path / "agent.py")])

    return write


@pytest.fixture
def play(folder):
    def run(command, *options, **checks):
        done = colosseum(folder, "eval", "--agent", command, "--json", *options, **checks)
        return done.stderr if done.exit_code else json.loads(done.stdout)

    return run


def exported(folder):
    text = colosseum(folder, "evals", "export", 1, "--format=jsonl").stdout
    return [json.loads(line) for line in text.splitlines()]


def output_of(folder):
    return exported(folder)[0]["transcript"][0]["content"]


def all_ended(pid_file):
    def is_running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return wait_for(lambda: not any(is_running(int(n)) for n in pid_file.read_text().split()), 5)


def test_a_daily_client_is_evaluated_and_compared_unchanged(play, folder, capfd):
    settings = {"COLOSSEUM_PUBLIC_URL": "https://arena.example.com"}
    result = play(example("python_agent.py"), "--maps=2", "--label=a-star", env=settings)
    assert (result["score"], result["endings"]) == (100, {"solved": 6})
    assert "solved in 3 steps, ratio 1.00" in output_of(folder)
    assert "/api/state" not in capfd.readouterr().err
    colosseum(folder, "eval", "--bot=random", "--maps=2")
    compared = colosseum(folder, "compare", "a-star", "random").stdout
    assert re.search(r"a-star .*\) +\d+ *\n", compared)  # Seconds, but no count of tokens.
    colosseum(folder, "verify")


def test_visual_and_artillery_clients_play(play):
    assert play(example("visual_agent.py"), *ONE_MAP, "--view=image")["score"] == 100
    assert play(example("artillery_agent.py"), "--game=artillery", "--maps=1")["score"] > 20


@pytest.mark.parametrize("options", [["--tiers=1"], ["--view=image"], ["--game=artillery"]])
def test_the_prompt_and_the_mcp_address_are_enough_to_see_the_map(play, program, options):
    source = r"""
import asyncio, re
from mcp import Client
prompt = os.environ["ARENA_PROMPT"]
async def look():
    async with Client(os.environ["ARENA_MCP_URL"]) as client:
        assert (await client.call_tool("register_agent", {"name": "Nova"})).is_error
        given = dict(re.findall(r'Pass (\w+)="(\w+)"', prompt))
        await client.call_tool(re.search(r"MCP tool (\w+)", prompt)[1], given)
asyncio.run(look())
"""
    tiers = [] if "--game=artillery" in options else ["--tiers=1"]
    result = play(program(source), "--maps=1", *tiers, *options)
    assert (result["score"], result["endings"]) == (0, {"left_unfinished": 1})


def test_the_program_is_handed_its_map_and_nothing_else(play, program, folder, tmp_path):
    (tmp_path / "advice").write_text("Think twice.")
    source = r"""
import re
print(os.environ, sys.stdin.read() == "", os.getsid(0) != int(sys.argv[1]))
for url in re.findall(r"http://\S+", os.environ["ARENA_PROMPT"]) + [BASE + "/openapi.json"]:
    print(urllib.request.urlopen(url).read()[:5000])
win()
print(urllib.request.urlopen(f"{BASE}/api/runs/1?api_key={key}").read())
"""
    options = "--seed=hush-hush", "--system-prompt", tmp_path / "advice"
    command = f"{program(source)} {os.getsid(0)} --password=swordfish"
    result = play(command, *ONE_MAP, *options, env={"MY_TOKEN": "open sesame"})
    output = output_of(folder)
    assert result["score"] == 100 and "True True" in output and "Think twice." in output
    assert "'API_KEY': '[API_KEY]'" in output and '"actions"' in output
    for secret in ("COLOSSEUM_", str(folder), "hush-hush", "open sesame", "col_", '"analysis"'):
        assert secret not in output
    report = (folder / "reports/eval-1.html").read_text()
    assert "swordfish" not in json.dumps([result, exported(folder), report])


def test_the_server_keeps_to_the_evaluation(play, program, folder, arena, nova):
    colosseum(folder, "eval", "--bot=optimal", *ONE_MAP)
    colosseum(folder, "evals", "publish", 1)
    assert arena.get("/api/runs/2").json()["actions"]
    source = f"""
import httpx
paths = "/api/register?name=Orion", "/api/state?api_key={nova.key}", "/api/runs/2", "/models"
assert [httpx.get(BASE + path).status_code for path in paths] == [403, 403, 404, 404]
assert httpx.get(BASE + "/api/state", headers={{"Authorization": "bearer {nova.key}"}}).is_error
win()
"""
    assert play(program(source), *ONE_MAP)["score"] == 100
    assert arena.get("/agent/Orion").status_code == 404


@pytest.mark.parametrize(
    ("source", "arguments", "ending"),
    [
        ("", "", "left_unfinished"),
        ("1 / 0", "", "crashed"),
        ("time.sleep(60)", "detach", "timeout"),
        ("while True: print('x' * 999)", "", "timeout"),
        ("os.close(1); os.close(2); time.sleep(60)", "", "timeout"),
    ],
)
def test_a_map_that_is_seen_and_left_scores_0_and_no_child_lives_on(
    play, program, tmp_path, source, arguments, ending
):
    command = program(f"state(); leave_children()\n{source}")
    result = play(f"{command} {arguments}", *ONE_MAP, f"--timeout={2 if 'time' in ending else 30}")
    assert (result["score"], result["endings"]) == (0, {ending: 1})
    assert all_ended(tmp_path / "pids")


def test_a_flood_of_any_bytes_keeps_its_start_and_end(play, program, folder):
    flood = r"b'first \xff\x00\x1b[31mred\n' + (key + '\n').encode() * 300_000 + b'last'"
    assert play(program(f"win(); sys.stdout.buffer.write({flood})"), *ONE_MAP)["score"] == 100
    first, *middle, last = output_of(folder).splitlines()
    assert (first, last) == ("first \ufffdred", "last")
    assert [line[-9:] for line in set(middle) - {"[API_KEY]", ""}] == ["left out]"]
    assert len(output_of(folder)) < programs.HEAD_BYTES + programs.TAIL_BYTES


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("./no-such-agent", "no-such-agent"),
        ("echo $API_KEY ready", "[API_KEY] ready"),
        ("sleep 60", "timed out after 2 s"),
        (example("artillery_agent.py"), "check --game"),
    ],
)
def test_a_program_that_never_sees_its_map_stops_the_evaluation(play, folder, command, words):
    said = play(command, "--timeout=2", status=1).partition("Error:")[2]
    assert words in said and "no score" in said
    assert "no evaluation" in colosseum(folder, "eval", "--resume=1", status=1).stderr


def test_a_program_that_breaks_later_is_resumed(play, program, folder):
    command = program("assert not Path('once').exists(), 'no credit'; Path('once').touch(); win()")
    said = play(command, "--maps=1", "--concurrency=1", status=1)
    assert "no credit" in said and "--resume 1" in said
    assert [row["score"] for row in exported(folder)] == [100, None, None]
    program("win()")
    assert json.loads(colosseum(folder, "eval", "--resume=1", "--json").stdout)["score"] == 100


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_map_goes_on_where_it_stood(program, folder, tmp_path, number):
    agent = program("""
call("/api/move", api_key=key, moves=solve(state()["grid"])[0])
print("one step"); leave_children(); time.sleep(60)
""")
    command = [sys.executable, "-m", "colosseum", "eval", "--agent", f"{agent} detach", *ONE_MAP]
    with subprocess.Popen(command, env=environment(folder), cwd=ROOT) as process:
        wait_for((tmp_path / "pids").exists)
        process.send_signal(number)
    assert process.returncode == 130 and all_ended(tmp_path / "pids")
    assert (exported(folder)[0]["score"], output_of(folder)) == (None, "one step\n")
    program("assert state()['steps'] == 1; win()")
    assert json.loads(colosseum(folder, "eval", "--resume=1", "--json").stdout)["score"] == 100


def test_options_for_a_model_are_refused(play):
    assert "--temperature is for --model" in play("true", "--temperature=1", status=2)
    assert "Give one of" in play("true", "--bot=optimal", status=2)
    assert "Give one of" in play("  ", status=2)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("node examples/node_agent.js", "node examples/node_agent.js"),
        ("KEY=secret /usr/bin/python3 -u /home/me/agent.py --key secret", "python3 agent.py #"),
        ("claude -p 'secret words'", "claude #"),
        ("curl https://me:secret@example.com/a.js", "curl #"),
        ("echo 'secret", "agent #"),
    ],
)
def test_a_commands_short_form_holds_no_argument(command, name):
    short = short_form(command)
    assert short.startswith(name) and "secret" not in short and short_form(short) == short
