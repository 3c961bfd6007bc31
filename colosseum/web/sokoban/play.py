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
from colosseum.games.sokoban.tiers import TIERS
from colosseum.games.spec import PRACTICE
from colosseum.services import days
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.services.community import placings, reports
from colosseum.services.play import actions, attempts, visits
from colosseum.services.play.actions import ActionResult
from colosseum.services.play.attempts import DayStatus
from colosseum.services.runs import packs, plays, puzzles
from colosseum.services.runs.plays import Play
from colosseum.services.sokoban import practice
from colosseum.store import best_solves
from colosseum.store import packs as stored_packs
from colosseum.text import slug
from colosseum.web import context, cookies
from colosseum.web.sokoban.views import BoardView
from colosseum.web.templating import here, page, redirect
from colosseum.web.views import PlayerView, RunView
from colosseum.wire import links
from colosseum.wire.arguments import Count
from colosseum.wire.sokoban.operations import MapChoice, Moves

blueprint = Blueprint("sokoban", __name__)
_LEVELS_A_PAGE = 120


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
    caller, shown = (
        context.person_caller(),
        ShownRun.read(request.args.to_dict() | {"mode": PRACTICE}),
    )
    if shown.seed or shown.date or shown.level:
        play = visits.practising(caller, practice.puzzle_of(caller, shown.choice()))
        return _game_page(caller, play, shown)
    if shown.tier:
        return redirect(here("/practice", seed=practice.new_seed()))
    return _pack_page(caller, shown.pack) if shown.pack else _practice_menu(caller)


def _practice_menu(caller: Caller) -> Response:
    past = reports.days_with_reports(caller.arena, limit=14)
    with caller.arena.database.read() as sql:
        sizes = stored_packs.sizes(sql)
    closed = days.calendar(caller.arena).closed
    return page("sokoban/practice.html", tiers=TIERS, packs=sizes, past=past, closed=closed)


def _pack_page(caller: Caller, pack: str) -> Response:
    after = min(abs(request.args.get("after", 0, int)), 2**31)
    with caller.arena.database.read() as sql:
        found = packs.levels(sql, pack, after, _LEVELS_A_PAGE + 1)
        best = {n.number: best_solves.steps(sql, n.puzzle_id) for n in found if not n.optimal}
    listed = {"levels": found[:_LEVELS_A_PAGE], "has_more": len(found) > _LEVELS_A_PAGE}
    return page("sokoban/pack.html", pack=slug(pack), best_known=best, **listed)


@blueprint.post("/play/act")
def act() -> Response:
    """Make the moves. Even if they are refused, answer 200 with the run as it now stands."""
    caller, given = (
        context.person_caller(),
        MoveForm.read(context.values(context.current_request())),
    )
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
        return _fragment(caller, _shown_play(caller, given), "refused", message=refusal.message)


def move(caller: Caller, run_id: int, given: MoveForm) -> ActionResult:
    """Play the form's steps or command in that run."""
    if given.command == rules.UNDO:
        play = plays.get_own(caller, SOKOBAN.name, run_id)
        if play.run.mode != PRACTICE:
            raise Refusal("no_undo", "Free undo is for practice. A ranked run has one retrace.")
        if play.finished:
            return ActionResult(practice.undo_loss(caller, play), 0, None, None)
    if not (moves := [given.command] if given.command else list(given.moves)):
        raise Refusal("invalid_direction", "No move was sent.")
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
        raise Refusal("new_day", "A new day has begun, and this is its puzzle.")
    return play.run.id or attempts.current_or_new(caller, DAILY).run.id


def _shown_play(caller: Caller, shown: ShownRun) -> Play:
    """Return the run that the page should show now, opening none."""
    if shown.mode != PRACTICE:
        return visits.today(caller, DAILY)
    if shown.run:
        with suppress(Refusal):  # It has been pruned, or the cookie has changed.
            return plays.get_own(caller, SOKOBAN.name, shown.run)
    return visits.practising(caller, practice.puzzle_of(caller, shown.choice()))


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
        return {"message": "There is no safe walk to that cell."}
    cells = list(accumulate((level.offsets[way] for way in moves), initial=position.player))
    return {"route": {"moves": moves, "cells": cells}}


def _game_page(caller: Caller, play: Play, shown: ShownRun) -> Response:
    chosen = {"mode": shown.mode, **shown.choice()._asdict()}
    query = urlencode({name: value for name, value in chosen.items() if value})
    calendar = days.calendar(caller.arena)
    response = page(
        "sokoban/play.html", query=query, calendar=calendar, **_play_values(caller, play)
    )
    return cookies.with_cookie(response, caller) if play.player.id else response


def _fragment(
    caller: Caller, play: Play, outcome: str, status: DayStatus | None = None, **extra: object
) -> Response:
    return update(play, outcome, **_play_values(caller, play, status), **extra)


def update(play: Play, outcome: str, /, **values: object) -> Response:
    """Render the parts of the page that change. `outcome` tells its script what came of a move."""
    response = page("sokoban/update.html", **values)
    response.headers.extend({"X-Outcome": outcome, "X-Puzzle": str(play.puzzle.id)})
    return response


def board_values(play: Play) -> dict[str, object]:
    return {"run": RunView.of(play.run), "board": BoardView.of(play), "turn": play.inputs}


def _play_values(caller: Caller, play: Play, status: DayStatus | None = None) -> dict[str, object]:
    """Return what the board, meter and result show. Pass `status` where it is already known."""
    values = board_values(play) | {"today": status or attempts.status(caller.arena, play)}
    values["best_known"] = puzzles.best_known(caller.arena, play.puzzle)
    return values | _result_values(caller, play) if play.finished else values


def _result_values(caller: Caller, play: Play) -> dict[str, object]:
    run, source = play.run, play.source
    values: dict[str, object] = {
        "player": PlayerView.of(play.player),
        "replay_url": links.replay_url(caller, run),
    }
    if run.day and run.status == rules.SOLVED:
        values["placing"] = placings.placing(caller.arena, play.player, run.mode, run.day)
    if "pack" in source:
        with caller.arena.database.read() as sql:
            following = stored_packs.levels(sql, source["pack"], source["level"], 1)
        values["next_level"] = following[0].number if following else None
    return values
