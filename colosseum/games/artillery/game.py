"""A run of ten maps under one hidden draw of the physics, behind the game protocol."""

from typing import Any, NamedTuple

from colosseum.errors import Refusal
from colosseum.games.artillery import rules
from colosseum.games.artillery.generate import generate_set
from colosseum.games.artillery.physics import Field, Physics, Point, draw_physics
from colosseum.games.artillery.rules import MAPS, SHELLS, Aim, Shot
from colosseum.games.protocol import PLAYING, Game, Json, Outcome, Result
from colosseum.phrases import phrase

FINISHED = "finished"


class State(NamedTuple):
    physics: Physics
    shots: tuple[Shot, ...] = ()  # At the map last fired on, which may have ended.
    scores: tuple[int, ...] = ()  # Of the maps that have ended.
    fired: int = 0
    missed_by: float = 0.0  # The sum over all shots.
    first_map: tuple[int, float] | None = None  # `fired` and `missed_by` when map 1 ended.

    @property
    def finished(self) -> bool:
        return len(self.scores) == MAPS

    @property
    def map_just_ended(self) -> bool:
        return rules.status(self.shots) != PLAYING

    @property
    def map_index(self) -> int:
        return min(len(self.scores), MAPS - 1)

    @property
    def current_shots(self) -> tuple[Shot, ...]:
        return () if self.map_just_ended and not self.finished else self.shots


class Artillery(Game[list[Field], State]):
    name = "artillery"
    version = 1

    def generate(self, recipe: Json) -> tuple[Json, bytes]:
        return {"maps": generate_set(recipe["seed"], MAPS)}, b""

    def load(self, layout: Json, proof: bytes | None) -> list[Field]:
        return [
            Field(tuple(terrain), wind, Point(*tank), Point(*target))
            for terrain, wind, tank, target in layout["maps"]
        ]

    def start(self, puzzle: list[Field], seed: str) -> State:
        return State(draw_physics(seed))

    def restore(self, stored: list[Any]) -> State:
        physics, shots, scores, fired, missed_by, first_map = stored
        played = tuple(map(Shot._make, shots)), tuple(scores), fired, missed_by
        return State(Physics(*physics), *played, first_map and tuple(first_map))

    def apply(self, puzzle: list[Field], state: State, action: str) -> tuple[State, None]:
        shot = rules.fire(
            puzzle[state.map_index], state.physics, Aim(*map(float, action.split(":")))
        )
        state = state._replace(
            shots=(*state.current_shots, shot),
            fired=state.fired + 1,
            missed_by=round(state.missed_by + shot.miss_distance, 1),
        )
        if state.map_just_ended:
            state = state._replace(
                scores=(*state.scores, rules.score(state.shots)),
                first_map=state.first_map or (state.fired, state.missed_by),
            )
        return state, None

    def observe(self, puzzle: list[Field], state: State, view: str) -> Json:
        return rules.observe(puzzle[state.map_index], state.current_shots) | {
            "status": FINISHED if state.finished else PLAYING,
            "map_number": state.map_index + 1,
            "map_scores": state.scores,
            "total": sum(state.scores),
            "shots_fired": state.fired,
        }

    def outcome(self, state: State, elapsed: float) -> Outcome:
        status = FINISHED if state.finished else PLAYING
        return Outcome(status, None, state.fired, sum(state.scores))

    def result(self, state: State, elapsed: float) -> Result | None:
        return _result(state.scores, state.fired, state.missed_by) if state.fired else None

    def refusal_after_end(self, state: State) -> Refusal | None:
        if not state.finished:
            return None
        message = phrase(
            "This run ended on %(points)s of %(most)s. Read the state to open the next,"
            " when there is one: the ranked run is once a day.",
            points=sum(state.scores),
            most=MAPS * SHELLS,
        )
        return Refusal("map_finished", message)

    def details(
        self, puzzle: list[Field], state: State, actions: list[str], elapsed: float
    ) -> Json:
        played = by_map(puzzle, state.physics, actions)
        return {"maps": [rules.observe(field, shots) for field, shots in played]}


def by_map(
    fields: list[Field], physics: Physics, actions: list[str]
) -> list[tuple[Field, tuple[Shot, ...]]]:
    """Return the first map and each other that was fired on, with its shots."""
    state = State(physics)
    played = {0: (fields[0], state.shots)}
    for action in actions:
        index = state.map_index
        state, _ = ARTILLERY.apply(fields, state, action)
        played[index] = fields[index], state.shots
    return list(played.values())


def first_map_result(state: State, elapsed: float) -> Result | None:
    return _result(state.scores[:1], *state.first_map) if state.first_map else None


def went_beyond_first_map(state: State) -> bool:
    return state.first_map is not None and state.fired > state.first_map[0]


def _result(scores: tuple[int, ...], fired: int, missed_by: float) -> Result:
    points, mean_miss = sum(scores), missed_by / fired
    sort_key = (MAPS * SHELLS - points) * 10**8 + round(mean_miss * 10**4)
    figures = {"points": points, "mean_miss": round(mean_miss, 1), "maps": len(scores)}
    return Result(sort_key, points, 0.0, figures)


ARTILLERY = Artillery()
