"""The contract: every registered game, through every part that games share."""

import io
import json
import re
from dataclasses import replace

import pytest
from PIL import Image

from colosseum.games.registry import GAMES
from colosseum.services.runs import plays
from colosseum.store import players, runs
from colosseum.wire.registry import APIS
from tests.support.cli import colosseum
from tests.support.client import DAY, MONDAY, ROOT
from tests.support.mcp import call

pytestmark = pytest.mark.parametrize("game", GAMES)


def by_rest(agent, api, tool, **arguments):
    return agent.call(
        api.toolbox.tools[tool].operation.path, **api.prompt.runner_arguments, **arguments
    )


def by_mcp(agent, api, tool, **arguments):
    arguments |= api.prompt.runner_arguments | {"api_key": agent.key}
    return call(agent.client, tool, api.mcp_path, **arguments)["structuredContent"]


def play_well(agent, game, send):
    """Send the best bot's actions, each as the call that a model's reply would stand for."""
    api, arena = APIS[game], agent.client.core
    reply = json.loads((ROOT / f"tests/games/golden/{game}.json").read_text())["reply"]
    run_id = send(agent, api, api.prompt.look.name)["run_id"]
    with arena.database.read() as sql:
        run = runs.get(sql, run_id)
        play = plays.load(arena, players.get(sql, run.player_id), run)
    bot = next(iter(GAMES[game].eval_spec.bots.values()))
    for action in bot(play.puzzle.content, play.state, run.seed):
        tool, arguments = api.prompt.parse_reply(reply.format(action))
        assert (answer := send(agent, api, tool, **arguments))["ok"], answer
    return run_id


@pytest.mark.parametrize("send", [by_rest, by_mcp])
def test_a_ranked_run_reaches_its_board_profile_badge_replay_and_gif(arena, nova, game, send):
    run_id, board = play_well(nova, game, send), GAMES[game].boards[0]
    (row,) = arena.board(mode=board.name)["agents"]["rows"]
    assert (row["name"], row["run_id"]) == ("Nova", run_id)
    assert {column.key for column in board.columns} <= row.keys()
    assert "#1" in arena.get("/api/agent/Nova/badge.svg", mode=board.name).text
    assert arena.get(f"/run/{run_id}").status_code == 403

    arena.now += DAY
    assert arena.get(f"/api/runs/{run_id}").json()["game"] == game
    replay = arena.get(f"/run/{run_id}").text
    gif = arena.get(re.search(r'href="(/run/\d+/replay.gif)', replay)[1])
    assert Image.open(io.BytesIO(gif.content)).n_frames > 1
    assert arena.get(f"/run/{run_id}/preview.png").is_success
    for page in ("/agent/Nova", "/leaderboard", f"/report/{MONDAY}"):
        assert "Nova" in arena.get(page, mode=board.name, date=MONDAY).text, page
    colosseum(arena.folder, "verify")


def test_a_run_can_be_watched_to_its_replay(arena, nova, game):
    url = by_rest(nova, APIS[game], APIS[game].prompt.look.name)["watch_url"]
    news = url.replace("/watch", "/news")
    assert "data-clip" in arena.get(url).text and arena.get(news).status_code == 204
    play_well(nova, game, by_rest)
    assert "data-ended" in arena.get(news).text and "data-replay" in arena.get(url).text


def test_an_evaluation_plays_the_games_own_maps(arena, provider, game):
    def evaluate(*options):
        return json.loads(
            colosseum(arena.folder, "eval", f"--game={game}", "--json", *options).stdout
        )

    best = evaluate(f"--bot={next(iter(GAMES[game].eval_spec.bots))}")
    silent = evaluate("--model=babbler", f"--base-url={provider.url}")
    assert best["score"] > silent["score"] == 0 and best["solved"] == best["maps"]
    assert arena.sql("SELECT DISTINCT game FROM runs JOIN puzzles p ON p.id = puzzle_id") == [
        (game,)
    ]
    report = arena.get("/eval/" + best["report_url"].partition("/eval/")[2])
    assert arena.get(re.search(r'href="(/run/.*?)"', report.text)[1]).is_success
    colosseum(arena.folder, "verify")


def test_a_run_is_judged_by_its_own_version_of_the_rules(arena, nova, game, monkeypatch):
    spec, board = GAMES[game], GAMES[game].boards[0].name

    class Later(type(spec.rules)):
        version = spec.rules.version + 1

        def outcome(self, state, elapsed):
            return super().outcome(state, elapsed)._replace(score=-1)

        def result(self, state, elapsed):
            result = super().result(state, elapsed)
            return result and result._replace(points=1)

    play_well(nova, game, by_rest)
    (before,) = arena.board(mode=board, period="all")["agents"]["rows"]
    monkeypatch.setitem(GAMES, game, replace(spec, versions=(*spec.versions, Later())))
    arena.now += 2 * DAY  # Tomorrow's puzzle was already made.
    play_well(nova, game, by_rest)
    colosseum(arena.folder, "verify")
    colosseum(arena.folder, "verify", "--rebuild")
    (after,) = arena.board(mode=board, period="all")["agents"]["rows"]
    assert after["points"] == before["points"] + 1
