"""Artillery's mode, boards, suites and pictures, for the registry."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from statistics import fmean
from typing import Any

from PIL import Image

from colosseum.games.artillery import benchmark, bots, draw
from colosseum.games.artillery.aims import parse_shots
from colosseum.games.artillery.game import (
    ARTILLERY,
    State,
    by_map,
    first_map_result,
    went_beyond_first_map,
)
from colosseum.games.artillery.physics import Field
from colosseum.games.artillery.rules import MAPS, SHELLS, Aim
from colosseum.games.dice import Dice
from colosseum.games.pictures import Artist, Recording
from colosseum.games.protocol import Json, Outcome
from colosseum.games.spec import Board, Column, EvalSpec, GameSpec, Mode, Scored, Suite
from colosseum.phrases import phrase

RANKED = Mode("artillery", ARTILLERY.name, runs_a_day=1)
_COLUMNS = (
    Column("points", phrase("Points")),
    Column("mean_miss", phrase("Mean miss"), float),
    Column("maps", phrase("Maps"), minor=True),
)


def _in_full_game(kind: str, state: State) -> bool:
    """Leave out a person who stopped after the Daily Shot."""
    return kind == "agent" or went_beyond_first_map(state)


def _shots(bot: bots.Bot, fields: Sequence[Field], state: State, seed: str) -> list[str]:
    return [str(shot.aim) for field in fields for shot in bots.play(bot, field, state.physics)]


def _demo(
    fields: list[Field], state: State, kind: str, skill: float, dice: Dice
) -> tuple[None, list[str]]:
    def by_skill(*aiming: Any) -> Aim:
        return (bots.solver if dice.random() < skill**3 else bots.bracketing)(*aiming)

    played = fields[:1] if kind == "human" and dice.random() < 0.7 else fields
    return None, _shots(by_skill, played, state, "")


def _summarise(scored: Sequence[Scored]) -> Json:
    scores = [each.state.scores if each.state else () for each in scored]
    maps = list(zip_longest(range(MAPS), *scores, fillvalue=0)) if scores else []
    return {
        "solved": sum(score > 0 for run in scores for score in run),
        "learning_curve": [round(fmean(points), 2) for _, *points in maps],
    }


def _checks_out(result: Json) -> bool:
    scores = [benchmark.play(name, parse_shots(shots)).score for name, shots, _ in result["maps"]]
    return (scores, sum(scores)) == ([score for *_, score in result["maps"]], result["total"])


class ArtilleryArtist(Artist):
    def animation(self, run: Recording) -> bytes:
        return draw.gif(by_map(run.puzzle, run.state.physics, run.actions), run.state.physics)

    def preview(
        self, run: Recording, outcome: Outcome, map_is_secret: bool
    ) -> tuple[list[str], Image.Image | None]:
        field, shots = by_map(run.puzzle, run.state.physics, run.actions)[0]
        picture = None if map_is_secret else draw.picture(field, shots, run.state.physics)
        points = outcome.score
        if went_beyond_first_map(run.state):
            return [phrase("%(points)s of %(most)s", points=points, most=MAPS * SHELLS)], picture
        return [phrase("%(points)s of %(most)s on map 1", points=points, most=SHELLS)], picture


SPEC = GameSpec(
    phrase("Artillery"),
    (ARTILLERY,),
    (
        Board("artillery", phrase("Artillery"), RANKED, _COLUMNS, admits=_in_full_game),
        Board(
            "shot",
            phrase("Daily Shot"),
            RANKED,
            _COLUMNS,
            kinds=("human",),
            judge=first_map_result,
            ties_by="started_at",  # So that playing on to map 2 costs no place here.
        ),
    ),
    EvalSpec(
        top_score=MAPS * SHELLS,
        unseen_size=2 * SHELLS,  # Two of a run's ten maps.
        suites={"quick": Suite(5), "standard": Suite(20)},
        bots={name: partial(_shots, bot) for name, bot in reversed(bots.BOTS.items())},
        maps_each=MAPS,
        summarise=_summarise,
    ),
    ArtilleryArtist(),
    demo=_demo,
    checks_out=_checks_out,
)
