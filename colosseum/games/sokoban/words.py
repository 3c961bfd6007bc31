"""Sokoban in words for a model: the rules, the board, and how a batch of steps went.

`seen` is what `observe` returns, with the outcome's `status` and `reason`. An image run's has no
coordinates, so its text has none. A change here needs a new version of the evaluation's prompts.
"""

from colosseum.games.protocol import PLAYING, Json
from colosseum.games.sokoban.board import LEGEND
from colosseum.games.sokoban.draw import SHAPES
from colosseum.games.sokoban.rules import SOLVED

_AXES = "up is y-1, down y+1, left x-1, right x+1."
_PUSHING = (
    "Walking into a block pushes it one cell. You cannot pull, or push two at once."
    " A move into a wall or a stuck block costs no step."
)
RULES = {
    "move": f"(0,0) is the top left, and a cell is grid[y][x]: {_AXES} {_PUSHING}",
    "win": "Put every block on a node.",
    "lose": "The run ends at once if you or a block enter a trap, if a push leaves no solution,"
    " or if your steps reach the budget. Once a run, while playing, retrace takes back a step.",
    "score": "Rank goes by fewest steps, then no retrace, then score"
    " (1000 + (100 - seconds) * 10 - steps * 2). Seconds start at your first move, so plan first.",
}
IMAGE_RULES = {
    "image": "The image is a square grid of equal cells, 15 by 15 unless it is an imported level."
    " Colours change from run to run, so go by shape: "
    + "; ".join(f"{shape} is a {piece}" for shape, piece in SHAPES.items())
    + ".",
    **RULES,
}
AIM = f"Put every block on a node, in as few steps as you can.\nA cell is (x,y): {_AXES} {_PUSHING}"
HOW_TO_PLAY = f"{AIM}\n{RULES['lose']}"
UNPROVEN_RULES = {
    "lose": "This level is unproven: it is too large to search, so it has no step budget. The run"
    " ends if a push leaves a block stuck for good off the nodes, but other hopeless positions go"
    " unnoticed. Once a run, while playing, retrace takes back a step.",
    "score": "It counts as solved or not, however many steps it takes.",
}
BRIEFING = (
    f"You are playing Sokoban. {HOW_TO_PLAY}\nA solved map scores 100 * optimum / steps, and any"
    " other 0. Time does not count."
)
TEXT_INSTRUCTIONS = (
    "End each reply with one line: `MOVES:` and your steps (up, down, left or right) with commas"
    " between them; or `RETRACE`; or `RESIGN`."
)
_LEGEND = "Legend: " + ", ".join(map(" ".join, LEGEND.items())) + ". All beyond the board is wall."
_BLOCKS = {"wall": "a wall", "block_stuck": "a block that cannot move"}
_ENDINGS = {
    "budget": "the step budget ran out",
    "resigned": "you resigned",
    "expired": "its day has closed",
}
_OFFSETS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def state_text(seen: Json) -> str:
    """Describe the run as it stands, with the key to its board."""
    if seen["status"] != PLAYING:
        return _with_position(_ending(seen, 0), seen)
    key = _LEGEND if "grid" in seen else IMAGE_RULES["image"]
    return _with_position(
        "\n".join([key, *(() if seen["proven"] else UNPROVEN_RULES.values())]), seen
    )


def moves_text(seen: Json, applied: int, blocked: str | None) -> str:
    """Describe the run after a batch that made so many steps, and what blocked the next."""
    if seen["status"] != PLAYING:
        return _with_position(_ending(seen, applied), seen)
    made = f"Made {_steps(applied)}."
    if blocked:
        made += f" Step {applied + 1} of the batch was blocked by {_BLOCKS[blocked]};"
        made += " any after it were dropped."
    return _with_position(made, seen)


def retrace_text(seen: Json) -> str:
    return _with_position("Took back one step. No retrace is left.", seen)


def board(grid: list[str]) -> list[str]:
    """Return the room and one ring of wall, under a ruler of x and beside a ruler of y."""
    room = [(x, y) for y, row in enumerate(grid) for x, symbol in enumerate(row) if symbol != "#"]
    xs, ys = (range(min(axis) - 1, max(axis) + 2) for axis in zip(*room, strict=True))
    width = len(str(xs[-1]))
    rows = [("y\\x", [str(x) for x in xs]), *((str(y), [grid[y][x] for x in xs]) for y in ys)]
    return [" ".join([name.rjust(3), *(each.rjust(width) for each in row)]) for name, row in rows]


def _with_position(heading: str, seen: Json) -> str:
    lines = [heading]
    if "grid" in seen:
        on_node = ", on a node" if seen["player"] in seen["goals"] else ""
        pieces = f"Player {_cells([seen['player']])}{on_node}. Blocks {_cells(seen['boxes'])}."
        scenery = f"Nodes {_cells(seen['goals'])}. Traps {_cells(seen['traps']) or 'none'}."
        lines += [*board(seen["grid"]), f"{pieces} {scenery}"]
    if seen["status"] == PLAYING:
        limits = f"optimum {seen['min_solution_steps']}, budget {seen['step_budget']}"
        lines.append(f"Steps {seen['steps']}, {limits if seen['proven'] else _unproven(seen)}.")
    return "\n".join(lines)


def _ending(seen: Json, applied: int) -> str:
    if seen["status"] == SOLVED:
        par = f"optimum {seen['min_solution_steps']}" if seen["proven"] else _unproven(seen)
        return f"SOLVED in {_steps(seen['steps'])} ({par})."
    when = f", at step {applied} of the batch" if applied else ""
    cause = _fatal_move(seen) if "fatal_move" in seen else _ENDINGS[seen["reason"]]
    return f"Run lost after {_steps(seen['steps'])}{when}: {cause}."


def _unproven(seen: Json) -> str:
    best = seen.get("best_known_steps")
    return "unproven level" + (f", best known solve {best}" if best else "")


def _fatal_move(seen: Json) -> str:
    direction, pushed = seen["fatal_move"]["direction"], seen["fatal_move"]["pushed"]
    here = there = ""
    if "player" in seen:
        x, y, (dx, dy) = seen["player"]["x"], seen["player"]["y"], _OFFSETS[direction]
        here, there = f" at ({x},{y})", f" ({x + dx},{y + dy})"
    if not pushed:
        return f"you walked {direction} into the trap{here}"
    push = f"you pushed the block{here} {direction}"
    if seen["reason"] == "trap":
        return f"{push} into the trap{there and ' at' + there}"
    return f"{push}{there and ' to' + there}, which left no way to solve the map"


def _steps(count: int) -> str:
    return f"{count} step{'s' * (count != 1)}"


def _cells(cells: list[Json]) -> str:
    return " ".join(f"({cell['x']},{cell['y']})" for cell in cells)
