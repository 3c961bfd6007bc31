"""Sokoban as its templates see it. A map's solution is given only once that is public."""

from typing import NamedTuple
from urllib.parse import urlencode

from colosseum.games.protocol import Json
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.analyse import frames
from colosseum.games.sokoban.board import Level, Position
from colosseum.games.sokoban.spec import DAILY
from colosseum.games.spec import KINDS, PRACTICE
from colosseum.phrases import listed, phrase
from colosseum.services.arena import Caller
from colosseum.services.community.reports import Report
from colosseum.services.play import analyses, visits
from colosseum.services.play.replays import Replay
from colosseum.services.runs import puzzles
from colosseum.services.runs.plays import Play
from colosseum.services.sokoban import practice
from colosseum.web.game_pages import DayDigest
from colosseum.web.sokoban import reviews, scenes
from colosseum.web.timelines import Timeline, note_spans
from colosseum.web.views import Part, RunView
from colosseum.web.vocabulary import in_words

_WAYS = {"u": phrase("up"), "d": phrase("down"), "l": phrase("left"), "r": phrase("right")}
_TAKING_BACK = {rules.RETRACE: phrase("Retrace"), rules.UNDO: phrase("Undo")}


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
    just_retraced: bool

    @classmethod
    def of(cls, play: Play) -> "BoardView":
        puzzle, state = play.puzzle, play.state
        the_map = puzzle.id, play.source, puzzle.content.tier, puzzle.content.level
        retrace = state.retraced, play.run.actions.endswith(rules.RETRACE)
        return cls(*the_map, state.position, state.optimal, state.budget, *retrace)


def hero(caller: Caller) -> Part:
    """Return the front page's invitation to today's puzzle."""
    play = visits.today(caller, DAILY)
    return Part("sokoban/hero.html", {"run": RunView.of(play.run), "board": BoardView.of(play)})


def timeline(replay: Replay) -> Timeline:
    level, actions = replay.play.puzzle.content.level, replay.play.run.action_list
    shown = list(frames(level, actions))
    counted = set(reviews.counted_steps(shown).values())
    captions = [
        _caption(action, shown[frame].steps, frame in counted)
        for frame, action in enumerate(actions, 1)
    ]
    track = scenes.track(level, (frame.position for frame in shown))
    scene = {"level": level, "track": track, "steps": [frame.steps for frame in shown]}
    notes = note_spans(replay.notes, len(actions))
    return Timeline([phrase("Start"), *captions], notes, scene, "sokoban/timeline.html")


def _caption(action: str, steps: int, counted: bool) -> str:
    if way := _WAYS.get(action):
        step = phrase("Step %(number)s: %(way)s", number=steps, way=way)
        return step if counted else phrase("%(step)s (taken back later)", step=step)
    if action == rules.RESIGN:
        return phrase("Resign")
    how = _TAKING_BACK[action]
    if steps:
        return phrase("%(how)s: back to step %(number)s", how=how, number=steps)
    return phrase("%(how)s: back to the start", how=how)


def replay_values(caller: Caller, replay: Replay) -> Json:
    play, analysis = replay.play, analyses.analysis_of(caller, replay)
    content = play.puzzle.content
    can_practise = replay.spoilers_allowed and play.run.mode in (DAILY.name, PRACTICE)
    next_level = practice.next_level(caller.arena, play.source)
    return {
        "optimal": play.state.optimal,
        "best_known": puzzles.best_known(caller.arena, play.puzzle),
        "analysis": analysis,
        "review": analysis and reviews.of(content.level, play.run.action_list, analysis),
        "practice_path": can_practise and practice_path(play.source, content.tier),
        "next_path": next_level and practice_path(play.source | {"level": next_level}),
    }


def practice_path(source: Json, tier: int | None = None) -> str:
    """Return the address that opens a map for practice."""
    names = ("seed", "date", "pack", "level")
    query: Json = {"tier": tier} if "seed" in source else {}
    query |= {name: source[name] for name in names if name in source}
    return f"/practice?{urlencode(query)}"


def report_section(report: Report, mode: str) -> Part:
    """Return a closed day's map, with its solution and where runs were lost."""
    content, counts = report.maps[mode].content, report.figures[mode]
    values = {"level": content.level, "solution": content.solution, "counts": counts}
    values |= {"losses": _losses(counts["reasons"]), "mode": mode, "for_people": mode == DAILY.name}
    return Part("sokoban/report.html", values)


def _losses(reasons: Json) -> str:
    if not reasons:
        return phrase("No run was lost.")
    each = (phrase("%(runs)s %(why)s", runs=n, why=in_words(why)) for why, n in reasons.items())
    return phrase("Lost runs: %(losses)s. A mark is where the player stood.", losses=listed(each))


def day_digest(counts: Json) -> DayDigest:
    tier, optimal = counts["tier"], counts["optimal"]
    agents, people = (phrase("%(solved)s of %(played)s", **counts[kind]) for kind in KINDS)
    return DayDigest(
        phrase(
            "Tier %(tier)s, optimum %(optimum)s."
            " Solved by %(agents)s agents and %(people)s people.",
            tier=tier,
            optimum=optimal,
            agents=agents,
            people=people,
        ),
        [
            (phrase("Tier"), tier, True),
            (phrase("Optimum"), optimal, True),
            (phrase("Agents solved"), agents, False),
            (phrase("People solved"), people, False),
        ],
    )
