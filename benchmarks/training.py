"""Times the Gymnasium environment beside gym-sokoban and envpool, in alternating rounds."""

import contextlib
import io
import random
import secrets
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import gymnasium
import numpy as np

ROUNDS = 15
Round = Callable[[], float]  # Does some work, and returns the seconds for one piece of it.


def ours(**options: Any) -> Any:
    return gymnasium.make("colosseum.envs:Colosseum/Sokoban-v1", **options)


def gym_sokoban(side: int, boxes: int) -> Any:
    from gym_sokoban.envs import SokobanEnv

    return SokobanEnv(dim_room=(side, side), num_boxes=boxes)


def steps(step: Callable[[int], bool], reset: Callable[[], object], count: int) -> float:
    """Time random steps. `step` says whether the episode ended; resets are not timed."""
    reset()
    seconds = 0.0
    for action in random.choices(range(4), k=count):
        start = time.perf_counter()
        ended = step(action)
        seconds += time.perf_counter() - start
        if ended:
            reset()
    return seconds / count


def our_steps(observation: str, count: int) -> Round:
    env = ours(tier=3, observation=observation)
    return partial(steps, lambda action: any(env.step(action)[2:4]), env.reset, count)


def gym_sokoban_steps(mode: str, count: int) -> Round:
    env = gym_sokoban(8, 2)
    return partial(steps, lambda action: env.step(action + 1, mode)[2], env.reset, count)


def envpool_steps(count: int) -> Round:
    import envpool

    env = envpool.make_gymnasium("Sokoban-v0", num_envs=1)
    actions = np.arange(4).reshape(4, 1)
    return partial(steps, lambda action: any(env.step(actions[action])[2:4]), env.reset, count)


def resets(reset: Callable[[], object], count: int) -> float:
    start = time.process_time()
    for _ in range(count):
        reset()
    return (time.process_time() - start) / count


def fresh_resets(tier: int, count: int) -> Round:
    env = ours(tier=tier)
    return partial(resets, lambda: env.reset(seed=secrets.randbits(60)), count)


def race(title: str, average: Callable[[list[float]], float], **rounds: Round) -> None:
    times: dict[str, list[float]] = {name: [] for name in rounds}
    with contextlib.redirect_stdout(io.StringIO()):  # gym-sokoban reports each failed reset.
        for _ in range(ROUNDS):
            for name, run in rounds.items():
                times[name].append(run())
    own = average(times.pop("ours"))
    peers = (f"; {n} {average(t) * 1e6:,.0f} µs, {average(t) / own:.1f}×" for n, t in times.items())
    print(f"{title}: {own * 1e6:,.0f} µs{''.join(peers)}", flush=True)


def measure(_: Path) -> None:
    race(
        "A step, with info",
        median,
        ours=our_steps("array", 200),
        gym_sokoban=gym_sokoban_steps("tiny_rgb_array", 200),
        envpool=envpool_steps(200),
    )
    pictures = gym_sokoban_steps("rgb_array", 20)
    race("A step with a picture", median, ours=our_steps("image", 20), gym_sokoban=pictures)
    for tier, side, boxes, count in ((1, 6, 1, 40), (3, 8, 2, 10)):
        # What is timed is the making of a map, so the peer draws its quickest picture.
        reset = partial(gym_sokoban(side, boxes).reset, render_mode="tiny_rgb_array")
        theirs = partial(resets, reset, count)
        race(f"A fresh map, tier {tier}", mean, ours=fresh_resets(tier, count), gym_sokoban=theirs)
    again = partial(ours(tier=3).reset, seed=secrets.randbits(60))
    race("A recent seed", median, ours=partial(resets, again, 200))
