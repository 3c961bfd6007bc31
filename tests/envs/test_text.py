import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from colosseum.envs import ArtilleryText, SokobanText, score_reply
from colosseum.envs.sokoban import dataset
from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.distances import build_table
from colosseum.games.sokoban.generate import generate
from tests.support.cli import colosseum

GRID = ["######", "#....#", "#PB.G#", "######", "######", "######"]


@pytest.mark.parametrize(
    ("episode", "options", "top"),
    [(SokobanText(tier=2), ["--tiers=2"], 100), (ArtilleryText(), ["--game=artillery"], 50)],
)
@pytest.mark.parametrize("model", ["stepwise", "babbler"])
def test_an_episode_says_and_scores_what_an_evaluation_does(
    folder, provider, episode, options, top, model
):
    colosseum(
        folder,
        "eval",
        f"--model={model}",
        f"--base-url={provider.url}",
        "--protocol=text",
        "--maps=1",
        *options,
    )
    row = json.loads(colosseum(folder, "evals", "export", 1).stdout)
    texts = [message["content"] for message in row["transcript"]]
    assert [message["content"] for message in episode.reset("eval/v1/1")] == texts[:2]
    turns = [episode.step(reply) for reply in texts[2::2]]
    assert [turn.message for turn in turns] == texts[3::2]
    assert sum(turn.reward for turn in turns) * top == pytest.approx(row["score"])
    assert turns[-1].info["reason"] == row["ending"]
    with pytest.raises(ValueError, match="reset"):
        episode.step("MOVES: up")


@pytest.mark.parametrize(
    ("reply", "reward"),
    [
        ("So: **MOVES: right x2**", 1),
        ("MOVES: right, left, right, right", 0.5),
        ("MOVES: right", 0),
        ("MOVES: left, right, right", 0),
        ("RETRACE", 0),
        ("No idea.", 0),
    ],
)
def test_a_whole_reply_is_scored(reply, reward):
    assert score_reply(reply, GRID) == score_reply(reply, "\n".join(GRID)) == reward


@pytest.mark.parametrize("grid", [[], GRID[:3], [row.replace("G", ".") for row in GRID]])
def test_a_bad_grid_is_refused(grid):
    with pytest.raises(ValueError, match="grid"):
        score_reply("MOVES: up", grid)


def test_a_dataset_is_proven_and_the_same_on_any_number_of_cores(tmp_path):
    one, two = (
        colosseum(tmp_path, "dataset", "--tiers=1,2", "--count=61", f"--workers={n}")
        for n in (1, 2)
    )
    rows = [json.loads(line) for line in one.stdout.splitlines()]
    assert one.stdout == two.stdout and [row["tier"] for row in rows] == [1] * 31 + [2] * 30
    assert {score_reply(row["answer"], row["grid"]) for row in rows} == {1}
    assert (
        rows[0]["prompt"] == SokobanText(tier=1).reset(rows[0]["seed"]) and "repeats" in one.stderr
    )


def test_a_dataset_leaves_out_repeats_and_public_maps_however_they_are_turned(monkeypatch):
    def turned(tier, seed):
        """Give training a public map mirrored, then one map twice with the second rotated."""
        number = int(seed.rpartition("/")[2])
        if not seed.startswith("train") or number > 2:
            return generate(tier, seed)
        level, _ = generate(tier, "twin" if number else "eval/v1/20")
        grid = level.grid(level.start)
        turns = [grid[::-1], grid, ["".join(column) for column in zip(*grid[::-1], strict=True)]]
        return (level := Level.from_grid(turns[number])), build_table(level)

    monkeypatch.setattr(dataset, "generate", turned)
    monkeypatch.setattr(dataset, "ProcessPoolExecutor", lambda *_, **__: ThreadPoolExecutor(1))
    made = dataset.Dataset([2], 3, "a", workers=1)
    assert [json.loads(line)["seed"][-1] for line in made.lines()] == ["1", "3", "4"]
    assert (made.public[2], made.repeats[2]) == (1, 1)
