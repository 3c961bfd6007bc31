"""Sokoban behind the game protocol."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from colosseum.games.protocol import Game, Json, Outcome, Result
from colosseum.games.sokoban import rules, solutions
from colosseum.games.sokoban.analyse import analyse
from colosseum.games.sokoban.board import DIRECTIONS, Level, Position
from colosseum.games.sokoban.deadends import MaybeWinnable
from colosseum.games.sokoban.distances import Winnable, build_table
from colosseum.games.sokoban.generate import generate
from colosseum.games.sokoban.rules import State
from colosseum.games.sokoban.states import States
from colosseum.games.sokoban.tiers import TIERS
from colosseum.games.sokoban.xsb import MAX_SIDE


class Map(NamedTuple):
    level: Level
    solution: str  # In LURD. An optimal one if proven; otherwise its file's, or empty.
    tier: int | None
    winnable: Winnable | MaybeWinnable | None
    proven: bool = True


def layout_of(level: Level, solution: str, tier: int | None = None) -> Json:
    return {"grid": level.grid(level.start, player_on_node="+"), "solution": solution, "tier": tier}


def unproven_layout(level: Level, solution: str) -> Json:
    return layout_of(level, solution) | {"proven": False}


class Sokoban(Game[Map, State]):
    name = "sokoban"
    version = 1
    unrecorded = ("blocked_moves",)
    resignation = rules.RESIGN
    has_analysis = True

    def generate(self, recipe: Json) -> tuple[Json, bytes]:
        level, table = generate(recipe["tier"], recipe["seed"])
        solution = table.solution(level.start)
        assert solution is not None
        return layout_of(level, solution, recipe["tier"]), table.winnable().to_bytes()

    def load(self, layout: Json, proof: bytes | None) -> Map:
        level = Level.from_grid(layout["grid"])
        if not layout.get("proven", True):
            hopeful = None if proof is None else MaybeWinnable(level)
            return Map(level, layout["solution"], layout["tier"], hopeful, proven=False)
        winnable = None if proof is None else Winnable.from_bytes(level, proof)
        return Map(level, layout["solution"], layout["tier"], winnable)

    def prove(self, layout: Json) -> bytes:
        level = Level.from_grid(layout["grid"])
        if not layout.get("proven", True):
            _check_unproven(level, layout)
            return b""
        table = build_table(level)
        if table.distance(level.start) != len(layout["solution"]):
            raise ValueError("its stored optimum is not the true one")
        return table.winnable().to_bytes()

    def seconds_to_generate(self, recipe: Json) -> float:
        return TIERS[recipe["tier"]].seconds

    def seconds_to_prove(self, puzzle: Map) -> float:
        return 0.002 + States(puzzle.level).count / 20_000_000 if puzzle.proven else 0.0

    def is_proven(self, puzzle: Map) -> bool:
        return puzzle.proven

    def memory(self, puzzle: Map) -> int:
        return 0 if puzzle.winnable is None else puzzle.winnable.nbytes

    def start(self, puzzle: Map, seed: str) -> State:
        return State(puzzle.level.start, len(puzzle.solution) if puzzle.proven else None)

    def restore(self, stored: list[Any]) -> State:
        (player, boxes), *rest = stored
        return State(Position(player, tuple(boxes)), *rest)

    def apply(self, puzzle: Map, state: State, action: str) -> tuple[State, str | None]:
        match action:
            case rules.RETRACE:
                return rules.retrace(puzzle.level, state), None
            case rules.UNDO:
                return rules.undo(puzzle.level, state), None
            case rules.RESIGN:
                return rules.resign(state), None
        assert puzzle.winnable is not None
        return rules.move(puzzle.level, puzzle.winnable, state, action)

    def observe(self, puzzle: Map, state: State, view: str) -> Json:
        seen: Json = {
            "tier": puzzle.tier,
            "steps": state.steps,
            "proven": puzzle.proven,
            "min_solution_steps": state.optimal,
            "step_budget": state.budget,
            "effective_steps_ratio": _shown_ratio(state),
            "flawless": state.flawless,
            "retrace_available": not state.retraced,
            "blocked_moves": state.blocked_moves,
        }
        if state.reason in rules.FATAL:
            seen["fatal_move"] = _last_move(puzzle.level, state)
        return seen if view == "image" else seen | pieces(puzzle.level, state.position)

    def outcome(self, state: State, elapsed: float) -> Outcome:
        return Outcome(state.status, state.reason, state.steps, rules.score(state, elapsed))

    def result(self, state: State, elapsed: float) -> Result | None:
        if state.status != rules.SOLVED or state.optimal is None:
            return None
        seconds = rules.seconds(state, elapsed)
        # Fewer steps, then flawless, then score, which at equal steps follows the counted seconds.
        sort_key = state.steps * 1000 + (not state.flawless) * 500
        sort_key += min(seconds, rules.COUNTED_SECONDS)
        figures = {
            "steps": state.steps,
            "effective_steps_ratio": _shown_ratio(state),
            "flawless": state.flawless,
            "seconds": seconds,
            "score": rules.score(state, elapsed),
        }
        return Result(sort_key, rules.efficiency(state), state.steps / state.optimal, figures)

    def points(self, state: State) -> float:
        return 1.0 if self.record_attempt(state) else rules.efficiency(state)

    def record_attempt(self, state: State) -> Sequence[str]:
        return state.path if state.optimal is None and state.status == rules.SOLVED else ()

    def blocked_actions(self, state: State) -> int:
        return state.blocked_moves

    def details(self, puzzle: Map, state: State, actions: list[str], elapsed: float) -> Json:
        return {
            "actions": [DIRECTIONS.get(action, action) for action in actions],
            "map": pieces(puzzle.level, puzzle.level.start),
            "proven": puzzle.proven,
            "min_solution_steps": state.optimal,
            "seconds": rules.seconds(state, elapsed),
            "flawless": state.flawless,
        }

    def analyse(self, puzzle: Map, state: State) -> Json:
        return analyse(puzzle.level, puzzle.solution, state.path)


def pieces(level: Level, position: Position) -> Json:
    def points(cells: Iterable[int]) -> list[Json]:
        return [{"x": cell % level.size, "y": cell // level.size} for cell in sorted(cells)]

    return {
        "player": points([position.player])[0],
        "boxes": points(position.boxes),
        "goals": points(level.goals),
        "traps": points(level.traps),
        "grid": level.grid(position),
    }


def _check_unproven(level: Level, layout: Json) -> None:
    """Raise ValueError for a layout that no level file could have given."""
    inner = range(1, level.size - 1)
    spots = (divmod(cell, level.size) for cell in level.floor)
    is_square = level.size <= MAX_SIDE and all(len(row) == level.size for row in layout["grid"])
    if not (is_square and all(y in inner and x in inner for y, x in spots)):
        raise ValueError("its grid is not a walled square")
    solution = layout["solution"]
    if solution and solutions.winning_part(level, solution) != solution:
        raise ValueError("its stored solution does not solve it")


def _last_move(level: Level, state: State) -> Json:
    *_, before = level.trail(state.path[:-1])
    return {"direction": DIRECTIONS[state.path[-1]], "pushed": before.boxes != state.position.boxes}


def _shown_ratio(state: State) -> float | None:
    return state.optimal and round(state.steps / state.optimal, 3)


SOKOBAN = Sokoban()
