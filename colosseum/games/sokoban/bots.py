"""Simple players, as baselines and as a yardstick for the generator. Moves are lower-case udlr."""

from collections.abc import Iterator

from colosseum.games.dice import Dice
from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.states import live_cells


def random_moves(level: Level, budget: int, dice: Dice) -> str:
    """Any step that is not blocked, until the map is solved or a trap is sprung."""
    moves, position = "", level.start
    while len(moves) < budget and not (level.is_solved(position) or level.is_trapped(position)):
        options = [(move, after) for move in level.offsets if (after := level.step(position, move))]
        if not options:
            break
        move, position = dice.choice(options)
        moves += move
    return moves


def greedy_moves(level: Level, budget: int) -> str:
    """Play by taking the nearest movable block to its nearest node, and leaving it there."""
    moves, position = "", level.start
    while len(moves) < budget and (delivery := _nearest_delivery(level, position)):
        moves += delivery[0]
        position = delivery[1]
    return moves[:budget]


def _nearest_delivery(level: Level, position: Position) -> tuple[str, Position] | None:
    def gap(box: int) -> int:
        rows = abs(box // level.size - position.player // level.size)
        return rows + abs(box % level.size - position.player % level.size)

    loose = sorted((box for box in position.boxes if box not in level.goals), key=gap)
    return next((found for box in loose for found in deliveries(level, position, box)), None)


def deliveries(level: Level, position: Position, box: int) -> Iterator[tuple[str, Position]]:
    """Yield the ways to push one block onto a node while the others stay put, shortest first."""
    others = [other for other in position.boxes if other != box]
    free = level.floor.difference(level.traps, others)
    live = live_cells(free, level.goals, level.size)
    seen = {(position.player, box)}
    queue = [(position.player, box, "")] if box in live else []
    for player, block, moves in queue:
        for move, offset in level.offsets.items():
            ahead = player + offset
            pushed = block + offset if ahead == block else block
            if ahead in free and pushed in live and (ahead, pushed) not in seen:
                seen.add((ahead, pushed))
                queue.append((ahead, pushed, moves + move))
                if pushed != block and pushed in level.goals:
                    yield moves + move, Position(ahead, tuple(sorted([*others, pushed])))


def safe_path(level: Level, position: Position, cell: int) -> str | None:
    """Return the shortest walk to `cell` that pushes nothing and avoids traps, or None."""
    free = level.floor.difference(level.traps, position.boxes)
    paths = {position.player: ""}
    queue = [position.player]
    for here in queue:
        if here == cell:
            return paths[here]
        for move, offset in level.offsets.items():
            if here + offset in free and here + offset not in paths:
                paths[here + offset] = paths[here] + move
                queue.append(here + offset)
    return None
