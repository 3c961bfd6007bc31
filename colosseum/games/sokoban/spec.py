"""Sokoban's modes, boards, suites and pictures, for the registry."""

from datetime import date
from functools import partial

from PIL import Image

from colosseum.games.dice import Dice
from colosseum.games.pictures import Artist, Recording
from colosseum.games.protocol import Json, Outcome
from colosseum.games.sokoban import demo, draw, rules, summaries
from colosseum.games.sokoban.analyse import frames
from colosseum.games.sokoban.bots import greedy_moves, random_moves
from colosseum.games.sokoban.game import SOKOBAN, Map
from colosseum.games.sokoban.palette import HOUSE, Palette, random_palette
from colosseum.games.sokoban.tiers import TIERS
from colosseum.games.spec import Board, Column, EvalSpec, GameSpec, Mode, Suite
from colosseum.phrases import phrase

WEEKDAY_TIERS = (3, 3, 3, 4, 4, 4, 5)


def _recipe(day: str) -> Json:
    return {"tier": WEEKDAY_TIERS[date.fromisoformat(day).weekday()]}


_mode = partial(
    Mode, game=SOKOBAN.name, runs_a_day=3, recipe=_recipe, throttled=True, rewards_referrer=True
)
DAILY, VISUAL = _mode("daily", extra_runs=True), _mode("visual", view="image")
_COLUMNS = (
    Column("steps", phrase("Steps")),
    Column("effective_steps_ratio", phrase("Ratio"), float),
    Column("flawless", phrase("Flawless"), bool, minor=True),
    Column("seconds", phrase("Seconds"), minor=True),
    Column("score", phrase("Score"), minor=True),
)


def _optimal(puzzle: Map, state: rules.State, seed: str) -> str:
    return puzzle.solution.lower()


def _greedy(puzzle: Map, state: rules.State, seed: str) -> str:
    return greedy_moves(puzzle.level, state.budget or rules.UNPROVEN_TURNS)


def _random(puzzle: Map, state: rules.State, seed: str) -> str:
    return random_moves(
        puzzle.level, state.budget or rules.UNPROVEN_TURNS, Dice("random bot", seed)
    )


class SokobanArtist(Artist):
    def frame(self, run: Recording, actions_made: int) -> bytes:
        *_, last = frames(run.puzzle.level, run.actions[:actions_made])
        return draw.png(run.puzzle.level, last.position, _palette(run))

    def animation(self, run: Recording) -> bytes:
        positions = [frame.position for frame in frames(run.puzzle.level, run.actions)]
        return draw.gif(run.puzzle.level, positions, _palette(run))

    def preview(
        self, run: Recording, outcome: Outcome, map_is_secret: bool
    ) -> tuple[list[str], Image.Image | None]:
        lines, _ = super().preview(run, outcome, map_is_secret)
        level = run.puzzle.level
        picture = None if map_is_secret else draw.cropped(level, level.start, HOUSE)
        optimal = run.state.optimal
        best = phrase("optimum %(steps)s", steps=optimal) if optimal else phrase("unproven level")
        return [*lines, best], picture


def _palette(run: Recording) -> Palette:
    return random_palette(run.seed) if run.view == "image" else HOUSE


SPEC = GameSpec(
    phrase("Sokoban"),
    (SOKOBAN,),
    (
        Board("daily", phrase("Daily Sokoban"), DAILY, _COLUMNS),
        Board("visual", phrase("Visual Sokoban"), VISUAL, _COLUMNS, kinds=("agent",)),
    ),
    EvalSpec(
        top_score=100,
        unseen_size=100,  # A whole map.
        suites={
            "quick": Suite(8, (1, 2, 3)),
            "standard": Suite(20, (1, 2, 3, 4, 5, 6)),
            "hard": Suite(20, (7, 8)),
        },
        bots={"optimal": _optimal, "greedy": _greedy, "random": _random},
        tiers=tuple(TIERS),
        views=("text", "image"),
        takes_packs=True,
        optimum=lambda state: state.optimal,
        fatal_step=lambda state: state.steps if state.reason in rules.FATAL else None,
        summarise=summaries.of_evaluation,
    ),
    SokobanArtist(),
    summaries.of_day,
    demo.play,
)
