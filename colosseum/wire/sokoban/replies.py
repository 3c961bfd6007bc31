"""A Sokoban run as agents receive it."""

from typing import Literal

from pydantic import Field

from colosseum.games.protocol import Json
from colosseum.games.registry import BOARDS, DEFAULT_MODE, MODES
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.board import LEGEND
from colosseum.games.sokoban.draw import SHAPES
from colosseum.games.sokoban.words import IMAGE_RULES, RULES, UNPROVEN_RULES
from colosseum.games.spec import EVALUATION
from colosseum.services.arena import Caller
from colosseum.services.play import attempts
from colosseum.services.play.actions import ActionResult
from colosseum.services.play.attempts import DayStatus
from colosseum.services.ranking import results
from colosseum.services.runs import puzzles
from colosseum.services.runs.plays import Play
from colosseum.store.runs import Run
from colosseum.wire import evaluations, links
from colosseum.wire.replies import Progress, Promo, Reply, Shape


class Cell(Shape):
    x: int
    y: int


class FatalMove(Shape):
    direction: str
    pushed: bool = Field(description="Whether it moved a block.")


class RunSummary(Shape):
    id: int
    status: str
    steps: int


class Position(Reply):
    run_id: int | None
    mode: str
    tier: int | None
    date: str | None
    status: Literal["playing", "solved", "failed", "deadlock"]
    steps: int
    proven: bool = Field(description="False for an imported level that is too large to search.")
    min_solution_steps: int | None = Field(description="Null if unproven, as are the next two.")
    step_budget: int | None
    effective_steps_ratio: float | None
    best_known_steps: int | None = Field(
        default=None, description="An unproven level's shortest known solve. Not in evaluations."
    )
    flawless: bool
    retrace_available: bool
    blocked_moves: int
    score: int | None
    remaining_attempts_today: int | None = Field(description="Null in practice.")
    promo: Promo
    player: Cell | None = None
    boxes: list[Cell] | None = None
    goals: list[Cell] | None = None
    traps: list[Cell] | None = None
    grid: list[str] | None = None
    image_url: str | None = Field(default=None, description="In place of the five fields above.")
    frame: int | None = Field(default=None, description="The number of that image.")
    seed: str | None = None
    pack: str | None = None
    level: int | None = None
    title: str | None = None
    author: str | None = None
    reason: str | None = Field(default=None, description="Why a move was blocked or a run lost.")
    fatal_move: FatalMove | None = Field(default=None, description="After a trap or a dead end.")
    seconds: int | None = None
    blocks_placed: int | None = None
    watch_url: str | None = Field(
        default=None, description="While playing: shows the run live. Give it to your user first."
    )
    replay_url: str | None = None
    replay_note: str | None = None
    evaluation: Progress | None = None


class State(Position):
    legend: dict[str, str]
    rules: dict[str, str]
    best_today: RunSummary | None
    last_run: RunSummary | None


class Moved(Position):
    applied: int = Field(description="Steps made.")
    moved: bool


def state(caller: Caller, play: Play) -> Json:
    ended = attempts.ended_today(caller.arena, play)
    best = results.best(BOARDS[play.run.mode], ended) if ended else None
    told = IMAGE_RULES if play.run.view == "image" else RULES
    return _position(caller, play, attempts.status(caller.arena, play)) | {
        "legend": SHAPES if play.run.view == "image" else LEGEND,
        "rules": told if play.puzzle.is_proven else told | UNPROVEN_RULES,
        "best_today": _summary(best.run if best else None),
        "last_run": _summary(ended[-1] if ended else None),
        **evaluations.run_fields(caller, attempts.progress(caller.arena, play)),
    }


def moved(caller: Caller, move: ActionResult) -> Json:
    reply = _position(caller, move.play, move.status)
    reply |= {"applied": move.applied, "moved": move.applied > 0}
    reply |= evaluations.run_fields(caller, move.progress)
    if move.blocked:
        reply["reason"] = move.blocked
    return reply


def _position(caller: Caller, play: Play, status: DayStatus | None) -> Json:
    run = play.run
    reply = {
        "ok": True,
        "run_id": run.id or None,
        "mode": run.mode,
        "date": run.day,
        **play.source,
        "status": run.status,
        **play.observe(),
        "score": run.score,
        "remaining_attempts_today": status.remaining if status else None,
        "promo": links.promo_of(caller, play.player, board_of(play), status),
        **links.watch(caller, run),
    }
    if not reply["proven"] and run.mode != EVALUATION:  # There, everyone is told the same.
        reply["best_known_steps"] = puzzles.best_known(caller.arena, play.puzzle)
    if run.view == "image":
        reply["frame"] = len(run.action_list)
        reply["image_url"] = links.image_url(caller, run, reply["frame"])
    if play.finished:
        goals = play.puzzle.content.level.goals
        reply |= {
            "reason": run.reason,
            "seconds": rules.seconds(play.state, run.elapsed),
            "blocks_placed": len(goals.intersection(play.state.position.boxes)),
            "replay_url": links.replay_url(caller, run),
            **links.replay_note(caller, run),
        }
    return reply


def board_of(play: Play) -> str:
    return play.run.mode if play.run.mode in MODES else DEFAULT_MODE.name


def _summary(run: Run | None) -> Json | None:
    return {"id": run.id, "status": run.status, "steps": run.steps} if run else None
