"""Sokoban as its templates see it. A map's solution is given only once that is public."""

from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.games.sokoban.analyse import frames
from colosseum.games.sokoban.board import DIRECTIONS, Level, Position
from colosseum.games.sokoban.spec import DAILY
from colosseum.games.spec import PRACTICE
from colosseum.services.arena import Caller
from colosseum.services.community.reports import Report
from colosseum.services.play import analyses, visits
from colosseum.services.play.replays import Replay
from colosseum.services.runs import puzzles
from colosseum.services.runs.plays import Play
from colosseum.web.game_pages import DayDigest
from colosseum.web.sokoban import scenes
from colosseum.web.timelines import Timeline, note_spans
from colosseum.web.views import Part, RunView


class BoardView(NamedTuple):
    """The board in front of a person."""

    puzzle_id: int
    source: Json  # The map's day, its practice seed, or its pack and level.
    tier: int | None
    level: Level
    position: Position
    optimal: int | None  # None on an unproven level, as is the budget.
    budget: int | None
    retraced: bool

    @classmethod
    def of(cls, play: Play) -> "BoardView":
        puzzle, state = play.puzzle, play.state
        the_map = puzzle.id, play.source, puzzle.content.tier, puzzle.content.level
        return cls(*the_map, state.position, state.optimal, state.budget, state.retraced)


def hero(caller: Caller) -> Part:
    """Return the front page's invitation to today's puzzle."""
    play = visits.today(caller, DAILY)
    return Part("sokoban/hero.html", {"run": RunView.of(play.run), "board": BoardView.of(play)})


def timeline(replay: Replay) -> Timeline:
    level, actions = replay.play.puzzle.content.level, replay.play.run.action_list
    shown = list(frames(level, actions))
    captions = [
        f"Step {frame.steps}: {DIRECTIONS[action]}" if action in DIRECTIONS else action.capitalize()
        for action, frame in zip(actions, shown[1:], strict=True)
    ]
    track = scenes.track(level, (frame.position for frame in shown))
    scene = {"level": level, "track": track, "steps": [frame.steps for frame in shown]}
    notes = note_spans(replay.notes, len(actions))
    return Timeline(["Start", *captions], notes, scene, "sokoban/timeline.html")


def replay_values(caller: Caller, replay: Replay) -> Json:
    play = replay.play
    can_practise = replay.spoilers_allowed and play.run.mode in (DAILY.name, PRACTICE)
    return {
        "optimal": play.state.optimal,
        "best_known": puzzles.best_known(caller.arena, play.puzzle),
        "analysis": analyses.analysis_of(caller, replay),
        "practice_query": _practice_query(play) if can_practise else None,
    }


def _practice_query(play: Play) -> Json:
    """Return the arguments that open the run's map at /practice."""
    source = play.source
    if "seed" in source:
        return {"tier": play.puzzle.content.tier, "seed": source["seed"]}
    return {name: source[name] for name in ("date", "pack", "level") if name in source}


def report_section(report: Report, mode: str) -> Part:
    """Return a closed day's map, with its solution and where runs were lost."""
    content = report.maps[mode].content
    values = {"level": content.level, "solution": content.solution, "counts": report.figures[mode]}
    return Part("sokoban/report.html", values | {"mode": mode, "for_people": mode == DAILY.name})


def day_digest(counts: Json) -> DayDigest:
    tier, optimal = counts["tier"], counts["optimal"]
    agents, people = ("{solved} of {played}".format(**counts[kind]) for kind in ("agent", "human"))
    return DayDigest(
        f"Tier {tier}, optimum {optimal}. Solved by {agents} agents and {people} people.",
        [
            ("Tier", tier, True),
            ("Optimum", optimal, True),
            ("Agents solved", agents, False),
            ("People solved", people, False),
        ],
    )
