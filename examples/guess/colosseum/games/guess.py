"""Guess a number from 1 to 100, told only "higher" or "lower"."""

import re
from typing import Any, NamedTuple

from colosseum.games.dice import Dice
from colosseum.games.protocol import PLAYING, Game, Json, Outcome, Result
from colosseum.games.reading import read_reply
from colosseum.games.spec import Board, EvalSpec, GameSpec, Mode, Suite

GUESSES = 10


class State(NamedTuple):
    guesses: int = 0
    hint: str = "none"


class Guess(Game[int, State]):
    name, version = "guess", 1

    def generate(self, recipe: Json) -> tuple[Json, bytes]:
        return {"number": Dice(recipe["seed"]).between(1, 100)}, b""

    def load(self, layout: Json, proof: bytes | None) -> int:
        return int(layout["number"])

    def start(self, puzzle: int, seed: str) -> State:
        return State()

    def restore(self, stored: list[Any]) -> State:
        return State(*stored)

    def apply(self, puzzle: int, state: State, action: str) -> tuple[State, None]:
        gap = puzzle - int(action)
        return State(state.guesses + 1, "higher" if gap > 0 else "lower" if gap else "right"), None

    def observe(self, puzzle: int, state: State, view: str) -> Json:
        return state._asdict()

    def outcome(self, state: State, elapsed: float) -> Outcome:
        if state.hint != "right" and state.guesses == GUESSES:
            return Outcome("failed", "budget", state.guesses, None)
        return Outcome("solved" if state.hint == "right" else PLAYING, None, state.guesses, None)

    def result(self, state: State, elapsed: float) -> Result | None:
        if state.hint != "right":
            return None
        points = GUESSES + 1 - state.guesses
        return Result(state.guesses, points, 0, {"points": points})


def read(reply: str) -> list[str] | None:
    """Return the guess in a model's text reply, or None."""

    def number(name: str, after: str) -> list[str] | None:
        found = re.fullmatch(r" ?(\d{1,3})\.?", after.partition("\n")[0])
        return [found[1]] if found else None

    return read_reply(reply, "guess", number)


def halving(number: int, state: State, seed: str) -> list[str]:
    """Guess the middle of what is left."""
    low, high, guesses = 1, 100, [50]
    while (last := guesses[-1]) != number:
        low, high = (last + 1, high) if last < number else (low, last - 1)
        guesses.append((low + high) // 2)
    return list(map(str, guesses))


DAILY = Mode("guess", Guess.name, runs_a_day=1)
SPEC = GameSpec(
    "Guess",
    (Guess(),),
    (Board("guess", "Guess", DAILY),),
    EvalSpec(GUESSES, GUESSES, {"quick": Suite(5), "standard": Suite(50)}, {"halving": halving}),
)
