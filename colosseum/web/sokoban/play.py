"""Sokoban for people: the daily puzzle and practice, through the same requests."""

from contextlib import suppress
from itertools import accumulate
from typing import Annotated, Literal
from urllib.parse import urlencode

from flask import Blueprint, Response, request
from pydantic import Field

from colosseum.errors import Refusal
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.bots import safe_path
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.games.sokoban.spec import DAILY
from colosseum.games.spec import PRACTICE
from colosseum.phrases import phrase
from colosseum.services import days
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.services.play import actions, attempts, visits
from colosseum.services.play.actions import ActionResult
from colosseum.services.play.attempts import DayStatus
from colosseum.services.runs import plays, puzzles
from colosseum.services.runs.plays import Play
from colosseum.services.sokoban import practice
from colosseum.web import context, cookies, errors
from colosseum.web.sokoban import menus, outcomes
from colosseum.web.sokoban.views import BoardView
from colosseum.web.templating import here, page, redirect
from colosseum.web.views import RunView
from colosseum.wire.arguments import Count
from colosseum.wire.links import board_path
from colosseum.wire.sokoban.operations import MapChoice, Moves
from colosseum.wire.sokoban.replies import board_of

blueprint = Blueprint("sokoban", __name__)


class ShownRun(MapChoice):
    """The run that the page shows. `run` is 0 until the first move is stored."""

    mode: Literal["daily", "practice"] = "daily"
    run: Count = 0
    puzzle: Count = 0


class MoveForm(ShownRun):
    turn: Count = 0  # The page's count of the run's inputs, so that none lands twice.
    moves: Moves = ""
    command: Literal["retrace", "undo", "resign"] | None = None


class Tap(ShownRun):
    x: Annotated[int, Field(ge=0, le=99)] | None = None
    y: Annotated[int, Field(ge=0, le=99)] | None = None


@blueprint.get("/play")
def daily() -> Response:
    caller = context.person_caller()
    return _game_page(caller, visits.today(caller, DAILY), ShownRun())


@blueprint.post("/play/again")
def again() -> Response:
    attempts.current_or_new(context.person_caller(), DAILY)
    return redirect("/play")


@blueprint.get("/practice")
def practise() -> Response:
    caller = context.person_caller()
    shown = ShownRun.read(request.args.to_dict() | {"mode": PRACTICE})
    if shown.seed or shown.date or shown.level:
        puzzle, play = practice.puzzle_of(caller, shown.choice()), _named_run(caller, shown)
        if not (play and play.run.mode == PRACTICE and play.puzzle.id == puzzle.id):
            play = visits.practising(caller, puzzle)
        return _game_page(caller, play, shown)
    if shown.tier:
        return redirect(here("/practice", seed=practice.new_seed()))
    return menus.pack_page(caller, shown.pack) if shown.pack else menus.practice_menu(caller)


@blueprint.post("/play/act")
def act() -> Response:
    """Make the moves. Even if they are refused, answer 200 with the run as it now stands."""
    caller = context.person_caller()
    given = MoveForm.read(context.values(context.current_request()))
    try:
        if not given.run and people.visitor(caller) is people.VISITOR:
            return cookies.join_and_repeat(caller)
        made = move(caller, given.run or _find_or_open_run(caller, given), given)
        return _fragment(caller, made.play, "landed", made.status, blocked=made.blocked)
    except actions.Stale as stale:
        return _fragment(caller, stale.play, "stale")
    except Refusal as refusal:
        if refusal.status >= 500:  # The page keeps its keys and sends them again.
            raise
        return _fragment(
            caller, _shown_play(caller, given), "refused", message=errors.for_people(refusal)
        )


def move(caller: Caller, run_id: int, given: MoveForm) -> ActionResult:
    """Play the form's steps or command in that run."""
    if given.command == rules.UNDO:
        play = plays.get_own(caller, SOKOBAN.name, run_id)
        if play.run.mode != PRACTICE:
            raise Refusal(
                "no_undo", phrase("Free undo is for practice. A ranked run has one retrace.")
            )
        if play.finished:
            return ActionResult(practice.undo_loss(caller, play), 0, None, None)
    if not (moves := [given.command] if given.command else list(given.moves)):
        raise Refusal("invalid_direction", phrase("No move was sent."))
    turn = actions.ActionRequest(
        SOKOBAN.name, moves, run_id, expect_inputs=given.turn, continue_if_blocked=True
    )
    return actions.act(caller, turn)


def _find_or_open_run(caller: Caller, shown: ShownRun) -> int:
    """Return the id of the run to move in. One that is stored is kept, so a retry costs nothing."""
    if shown.mode == PRACTICE:
        return practice.current_or_new(caller, shown.choice(), "text").run.id
    play = visits.today(caller, DAILY)
    if play.puzzle.id != shown.puzzle:
        raise Refusal("new_day", phrase("A new day has begun, and this is its puzzle."))
    return play.run.id or attempts.current_or_new(caller, DAILY).run.id


def _shown_play(caller: Caller, shown: ShownRun) -> Play:
    """Return the run that the page should show now, opening none."""
    if shown.mode != PRACTICE:
        return visits.today(caller, DAILY)
    return _named_run(caller, shown) or visits.practising(
        caller, practice.puzzle_of(caller, shown.choice())
    )


def _named_run(caller: Caller, shown: ShownRun) -> Play | None:
    with suppress(Refusal):  # It has been pruned, or is someone else's.
        return plays.get_own(caller, SOKOBAN.name, shown.run) if shown.run else None
    return None


@blueprint.get("/play/look")
def look() -> Response:
    """Show the run as it stands and, after a tap on a cell, the safe way there."""
    caller, tap = context.person_caller(), Tap.read(request.args)
    play = _shown_play(caller, tap)
    return _fragment(caller, play, "looked", None, **walk_to(play, tap))


def walk_to(play: Play, tap: Tap) -> dict[str, object]:
    """Return the `route` to the tapped cell, or a `message` that there is none."""
    if tap.x is None or tap.y is None or play.finished:
        return {}
    level, position = play.puzzle.content.level, play.state.position
    cell = tap.y * level.size + tap.x
    # A block next to the player can be tapped to push it.
    pushes = (way for way, offset in level.offsets.items() if position.player + offset == cell)
    moves = next(pushes, None) if cell in position.boxes else safe_path(level, position, cell)
    if not moves:
        return {"message": phrase("There is no safe walk to that cell.")}
    cells = list(accumulate((level.offsets[way] for way in moves), initial=position.player))
    return {"route": {"moves": moves, "cells": cells}}


def _game_page(caller: Caller, play: Play, shown: ShownRun) -> Response:
    chosen = {"mode": shown.mode, **shown.choice()._asdict()}
    query = urlencode({name: value for name, value in chosen.items() if value})
    response = page(
        "sokoban/play.html",
        query=query,
        calendar=days.calendar(caller.arena),
        best=outcomes.day_best(caller, play),
        earlier=outcomes.earlier_run(caller, play),
        **_play_values(caller, play),
    )
    return cookies.with_cookie(response, caller) if play.player.id else response


def _fragment(
    caller: Caller, play: Play, outcome: str, status: DayStatus | None = None, **extra: object
) -> Response:
    best = outcomes.day_best(caller, play) if play.finished else None
    return update(play, outcome, best=best, **_play_values(caller, play, status), **extra)


def update(play: Play, outcome: str, /, **values: object) -> Response:
    """Render the parts of the page that change. `outcome` tells its script what came of a move."""
    response = page("sokoban/update.html", **values)
    response.headers.extend({"X-Outcome": outcome, "X-Puzzle": str(play.puzzle.id)})
    return response


def board_values(play: Play) -> dict[str, object]:
    return {"run": RunView.of(play.run), "board": BoardView.of(play), "turn": play.inputs}


def _play_values(caller: Caller, play: Play, status: DayStatus | None = None) -> dict[str, object]:
    """Return what the board, meter and result show. Pass `status` where it is already known."""
    status = status or attempts.status(caller.arena, play)
    values = board_values(play) | {
        "today": status,
        "people_board": board_path(board_of(play), "human", status.past_day if status else None),
        "best_known": puzzles.best_known(caller.arena, play.puzzle),
    }
    return values | outcomes.result_values(caller, play) if play.finished else values
