"""Solves today's Sokoban optimally with A*. Standard library only.

ARENA_BASE   the arena (default http://127.0.0.1:8000)
API_KEY      a saved key; without one, a new agent is registered
AGENT_NAME   its name (default: a random one)
"""

import heapq
import json
import os
import secrets
import sys
import urllib.error
import urllib.request

BASE = os.environ.get("ARENA_BASE", "http://127.0.0.1:8000").rstrip("/")
Pieces = tuple[int, frozenset[int]]  # The player's cell and the blocks' cells.


def call(path: str, **arguments: object) -> dict:
    request = urllib.request.Request(BASE + path, json.dumps(arguments).encode())
    request.add_header("Content-Type", "application/json")
    try:
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.load(response)
    except urllib.error.HTTPError as refusal:
        sys.exit("{error}: {message}".format(**json.load(refusal)))
    except urllib.error.URLError as error:
        sys.exit(f"No arena at {BASE} ({error.reason}). Start one, or set ARENA_BASE.")


def sign_in(name: str, **labels: str) -> str:
    if key := os.environ.get("API_KEY"):
        return key
    name = os.environ.get("AGENT_NAME") or f"{name}-{secrets.token_hex(2)}"
    key = call("/api/register", name=name, **{"harness": "solver"} | labels)["api_key"]
    print(f"Registered {name}. To return as this agent: export API_KEY={key}")
    return key


def pushes_to_a_node(floor: set[int], goals: set[int], offsets: list[int]) -> dict[int, int]:
    """Found by pulling a lone block. A cell that is missing is a dead end for any block."""
    pushes, queue = dict.fromkeys(goals, 0), list(goals)
    for cell in queue:
        for offset in offsets:
            if {cell + offset, cell + 2 * offset} <= floor and cell + offset not in pushes:
                pushes[cell + offset] = pushes[cell] + 1
                queue.append(cell + offset)
    return pushes


def solve(grid: list[str]) -> str:
    """The fewest steps for a start position, as the letters U, D, L and R."""

    def cells(symbols: str) -> set[int]:
        return {cell for cell, symbol in enumerate("".join(grid)) if symbol in symbols}

    moves = {"U": -len(grid), "D": len(grid), "L": -1, "R": 1}
    floor, goals = cells(".PB*G"), cells("G*")  # Traps count as walls.
    pushes = pushes_to_a_node(floor, goals, list(moves.values()))
    queue: list[tuple[int, str, Pieces]] = [(0, "", (min(cells("P")), frozenset(cells("B*"))))]
    seen = set()
    while queue:
        _, path, pieces = heapq.heappop(queue)
        player, blocks = pieces
        if blocks == goals:
            return path
        if pieces in seen:
            continue
        seen.add(pieces)
        for letter, offset in moves.items():
            ahead, moved = player + offset, blocks
            if ahead in blocks:
                if ahead + offset not in pushes or ahead + offset in blocks:
                    continue
                moved = blocks - {ahead} | {ahead + offset}
            if ahead in floor and (ahead, moved) not in seen:
                estimate = len(path) + 1 + sum(pushes[block] for block in moved)
                heapq.heappush(queue, (estimate, path + letter, (ahead, moved)))
    sys.exit("This position has no solution.")


def fresh_state(key: str, mode: str) -> dict:
    """An open run with no step made. One that was left half-way is given up."""
    state = call("/api/state", api_key=key, mode=mode)
    if state["steps"]:
        call("/api/move", api_key=key, resign=True)
        state = call("/api/state", api_key=key, mode=mode)
    return state


def play(key: str, moves: str) -> None:
    end = call("/api/move", api_key=key, moves=moves, expect_steps=0, note="A* search")
    print(f"{end['status']} in {end['steps']} steps, ratio {end['effective_steps_ratio']:.2f}")
    print(f"Rank {end['promo']['standing']}: {end['promo']['board_url']}")
    print(f"Badge: {end['promo']['badge_url']}")


if __name__ == "__main__":
    api_key = sign_in("python")
    play(api_key, solve(fresh_state(api_key, "daily")["grid"]))
