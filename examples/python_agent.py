"""Solves today's Sokoban, or a whole evaluation, optimally. Standard library only.

ARENA_BASE   the arena (default http://127.0.0.1:8000)
API_KEY      a saved key or an eval_key; without one, a new agent is registered
AGENT_NAME   its name (default: a random one)
"""

import json
import os
import secrets
import sys
import urllib.error
import urllib.request
from collections.abc import Iterable, Iterator, Sequence

BASE = os.environ.get("ARENA_BASE", "http://127.0.0.1:8000").rstrip("/")
Layer = dict[int, int]  # For each placing of the blocks, the player's cells n steps from the end.


def ask(path: str, **arguments: object) -> dict:
    """The arena's reply, even if it is a refusal."""
    request = urllib.request.Request(BASE + path, json.dumps(arguments).encode())
    request.add_header("Content-Type", "application/json")
    try:
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.load(response)
    except urllib.error.HTTPError as refusal:
        return json.load(refusal)
    except urllib.error.URLError as error:
        sys.exit(f"No arena at {BASE} ({error.reason}). Start one, or set ARENA_BASE.")


def accepted(reply: dict) -> dict:
    if reply.get("ok") is False:
        sys.exit("{error}: {message}".format(**reply))
    return reply


def call(path: str, **arguments: object) -> dict:
    return accepted(ask(path, **arguments))


def runs(path: str, **arguments: object) -> Iterator[dict]:
    """The state of each run to play: today's, or all that an evaluation has left."""
    state = ask(path, **arguments)
    if "evaluation" not in state:
        yield accepted(state)
        return
    while state.get("error") != "no_attempts_left":
        print("Evaluation map {map_number} of {maps}".format(**accepted(state)["evaluation"]))
        yield state
        state = ask(path, **arguments)
    print(state["message"])  # The result.


def sign_in(name: str, **labels: str) -> str:
    if key := os.environ.get("API_KEY"):
        return key
    name = os.environ.get("AGENT_NAME") or f"{name}-{secrets.token_hex(2)}"
    key = call("/api/register", name=name, **{"harness": "solver"} | labels)["api_key"]
    print(f"Registered {name}. To return as this agent: export API_KEY={key}")
    return key


def shift(cells: int, offset: int) -> int:
    """A set of cells is a number with one bit for each, so all of them move at once."""
    return cells << offset if offset > 0 else cells >> -offset


def within_reach(floor: int, blocks: int, offsets: Iterable[int]) -> int:
    """The cells to which one of the blocks could be pushed, if it were alone."""
    reach = blocks
    for offset in offsets:
        reach |= shift(blocks & shift(floor, offset), offset) & floor
    return reach if reach == blocks else within_reach(floor, reach, offsets)


def steps_back(floor: int, reach: int, layer: Layer, offsets: Iterable[int]) -> Iterator[tuple]:
    """The blocks, and the cells that the player may have stood on, one step before a layer."""
    for blocks, players in layer.items():
        walked, free = 0, floor ^ blocks
        for offset in offsets:
            walked |= (behind := shift(players, -offset) & free)
            pushed = behind and shift(behind, 2 * offset) & blocks
            while pushed:
                pushed ^= (block := pushed & -pushed)  # The lowest bit.
                if (before := shift(block, -offset)) & reach:
                    yield blocks ^ block | before, shift(before, -offset)
        yield blocks, walked


def solve(grid: list[str], nodes: Sequence[dict] = ()) -> str:
    """The fewest steps, as the letters U, D, L and R. `nodes` shows one under the player.

    Searches breadth first from the solved board, pulling blocks, so it meets no dead end.
    """

    def cells(symbols: str) -> int:
        return sum(1 << cell for cell, symbol in enumerate("".join(grid)) if symbol in symbols)

    moves = {"U": -len(grid), "D": len(grid), "L": -1, "R": 1}
    floor, player, blocks = cells(".PB*G"), cells("P"), cells("B*")  # Traps count as walls.
    goals = cells("G*") | sum(1 << (node["y"] * len(grid) + node["x"]) for node in nodes)
    reach = within_reach(floor, blocks, moves.values())
    layers, seen = [{goals: floor ^ goals}], {goals: floor ^ goals}
    while not layers[-1].get(blocks, 0) & player:
        layer: Layer = {}
        for before, stood in steps_back(floor, reach, layers[-1], moves.values()):
            if new := stood & ~(known := seen.get(before, 0)):
                seen[before], layer[before] = known | new, layer.get(before, 0) | new
        layers.append(layer or sys.exit("This position has no solution."))

    path = ""
    for layer in reversed(layers[:-1]):
        for letter, offset in moves.items():
            ahead = shift(player, offset)
            moved = blocks ^ ahead | shift(ahead, offset) if ahead & blocks else blocks
            if layer.get(moved, 0) & ahead:
                path, player, blocks = path + letter, ahead, moved
                break
    return path


def sokoban_runs(key: str, mode: str) -> Iterator[dict]:
    """Each run to play. One left half-way is given up, unless it is an evaluation's only try."""
    for state in runs("/api/state", api_key=key, mode=mode):
        if state["steps"] and "evaluation" not in state:
            call("/api/move", api_key=key, resign=True)
            state = call("/api/state", api_key=key, mode=mode)
        yield state


def play(key: str, state: dict, grid: list[str]) -> None:
    moves = solve(grid, state.get("goals", ()))
    end = call(
        "/api/move", api_key=key, moves=moves, expect_steps=state["steps"], note="Backward search"
    )
    print(f"{end['status']} in {end['steps']} steps, ratio {end['effective_steps_ratio']:.2f}")
    if "evaluation" not in end:
        print(f"Rank {end['promo']['standing']}: {end['promo']['board_url']}")
        print(f"Badge: {end['promo']['badge_url']}")


if __name__ == "__main__":
    api_key = sign_in("python")
    for run in sokoban_runs(api_key, "daily"):
        play(api_key, run, run["grid"])
