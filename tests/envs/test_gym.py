import copy
import pickle
import random
import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from tests.support.client import ROOT, dead_end, level_of

SOKOBAN, ARTILLERY = (f"colosseum.envs:Colosseum/{game}-v1" for game in ("Sokoban", "Artillery"))
every_env = pytest.mark.parametrize("name", [SOKOBAN, ARTILLERY])
every_form = pytest.mark.parametrize("observation", ["array", "text", "image"])


@every_env
@every_form
@pytest.mark.filterwarnings(
    "ignore:.*symmetric and normalized"
)  # Angle and power keep their units.
def test_gymnasiums_checker_passes(name, observation):
    check_env(gymnasium.make(name, observation=observation).unwrapped)


@every_env
@pytest.mark.parametrize(
    ("mode", "observation"), [("sync", "array"), ("sync", "text"), ("async", "array")]
)
def test_vector_environments_play_on_through_every_ending(name, mode, observation):
    envs = gymnasium.make_vec(name, 3, mode, observation=observation)
    envs.reset(seed=1)
    envs.action_space.seed(1)
    ended = 0
    for _ in range(120):
        observations, _, terminated, truncated, _ = envs.step(envs.action_space.sample())
        assert observations in envs.observation_space
        ended += sum(terminated | truncated)
    envs.close()
    assert ended >= 3


@every_env
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_episode_goes_its_own_way(name, clone):
    env = gymnasium.make(name)
    env.reset(seed=3)
    env.action_space.seed(3)
    env.step(env.action_space.sample())
    twin, action = clone(env), env.action_space.sample()
    ours, theirs = env.step(action), twin.step(action)
    assert np.array_equal(ours[0], theirs[0]) and ours[1:] == theirs[1:]


def test_a_seed_gives_the_arenas_map_and_optimal_actions_solve_it(nova):
    state, env = nova.state(mode="practice", tier=3, seed="7"), gymnasium.make(SOKOBAN, tier="3")
    _, info = env.reset(seed=7)
    assert (info["grid"], info["distance"]) == (state["grid"], state["min_solution_steps"])
    rewards, chance = [], random.Random(1)
    for left in reversed(range(info["distance"])):
        _, reward, terminated, truncated, info = env.step(chance.choice(info["optimal_actions"]))
        assert (info["distance"], terminated, truncated) == (left, left == 0, False)
        rewards.append(reward)
    assert (rewards[-1], sum(rewards), info["reason"]) == (1, 1, "solved")

    env = gymnasium.make(SOKOBAN, tier=3, reward="Dense")
    env.reset(seed=7)
    steps = [env.step("udlr".index(move)) for move in dead_end(level_of(state))]
    assert steps[-1][2:4] == (True, False) and sum(step[1] for step in steps) < 0
    assert (steps[-1][4]["reason"], steps[-1][4]["distance"]) == ("dead_end", -1)


def test_a_level_file_and_a_policy_that_gets_nowhere(tmp_path):
    (file := tmp_path / "two.xsb").write_text("#####\n#@$.#\n#####\n\n#######\n#@ $ .#\n#######\n")
    env = gymnasium.make(SOKOBAN, levels=file)
    assert {env.reset(seed=seed)[0].shape for seed in range(9)} == {(7, 7)}
    for actions, reason in (([0] * 5, "blocked"), ([3, 2, 3, 2, 3], "budget")):
        env.reset(options={"level": 2})
        *_, (_, _, terminated, truncated, info) = map(env.step, actions)
        assert (terminated, truncated, info["reason"]) == (False, True, reason)


@pytest.mark.parametrize(
    ("name", "arguments", "action", "cause"),
    [
        (SOKOBAN, {"tier": 9}, 0, "tier"),
        (SOKOBAN, {"tier": []}, 0, "tier"),
        (SOKOBAN, {"levels": "nowhere.xsb"}, 0, "No such file"),
        (SOKOBAN, {"levels": ROOT / "docs/images/home.png"}, 0, "not a level file"),
        (SOKOBAN, {"levels": ROOT / "LICENSE"}, 0, "no Sokoban board"),
        (SOKOBAN, {"observation": "smell"}, 0, "observation"),
        (SOKOBAN, {}, -1, "action"),
        (SOKOBAN, {}, 1.5, "action"),
        (ARTILLERY, {}, [200, 50], "angle"),
        (ARTILLERY, {}, 45, "action"),
    ],
)
def test_bad_arguments_name_their_cause(name, arguments, action, cause):
    with pytest.raises(ValueError, match=cause):
        env = gymnasium.make(name, disable_env_checker=True, **arguments)
        env.reset(seed=1)
        env.step(action)


def test_the_manuals_code_runs_with_no_flask_sql_or_file(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.DOTALL)
    check = "import sys; assert not {'flask', 'sqlalchemy', 'sqlite3'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", "\n".join([*blocks, check])], cwd=tmp_path, check=True)
    assert len(blocks) >= 2 and list(tmp_path.iterdir()) == []
