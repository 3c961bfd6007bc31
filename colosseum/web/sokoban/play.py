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
from colosseum.games.sokoban.tiers import TIERS
from colosseum.services import days
from colosseum.services.accounts import people
from colosseum.services.arena import Caller
from colosseum.services.community import placings, reports
from colosseum.services.modes import DAILY, PRACTICE
from colosseum.services.play import actions, attempts, packs
from colosseum.services.play.plays import Play
from colosseum.services.sokoban import practice
from colosseum.store import packs as stored_packs
from colosseum.web import context
from colosseum.web.pages import account
from colosseum.web.templating import here, page, redirect
from colosseum.wire import links
from colosseum.wire.arguments import Count
from colosseum.wire.sokoban.operations import MapChoice, Moves

blueprint = Blueprint("sokoban", __name__)
_LEVELS_A_PAGE = 120


class Table(MapChoice):
    """What the page has in front of it. `run` is 0 until the first move is stored."""

    mode: Literal["daily", "practice"] = "daily"
    run: Count = 0
    puzzle: Count = 0


class Input(Table):
    turn: Count = 0
    moves: Moves = ""
    command: Literal["retrace", "undo", "resign"] | None = None


class Tap(Table):
    x: Annotated[int, Field(ge=0, le=99)] | None = None
    y: Annotated[int, Field(ge=0, le=99)] | None = None


def turn_of(play: Play) -> int:
    """Rises by one with every input, blocked or not, so a page can tell which of its own landed."""
    return len(play.run.action_list) + int(play.state.blocked_moves)


@blueprint.get("/play")
def daily() -> Response:
    caller = context.person()
    return _game_page(caller, people.today(caller, DAILY), Table())


@blueprint.post("/play/again")
def again() -> Response:
    attempts.current_or_new(context.person(), DAILY)
    return redirect("/play")


@blueprint.get("/practice")
def practise() -> Response:
    caller, table = context.person(), Table.read(request.args.to_dict() | {"mode": PRACTICE})
    if table.seed or table.date or table.level:
        play = people.practising(caller, practice.puzzle_of(caller, table.choice()))
        return _game_page(caller, play, table)
    if table.tier:
        return redirect(here("/practice", seed=practice.new_seed()))
    return _pack_page(caller, table.pack) if table.pack else _menu(caller)


def _menu(caller: Caller) -> Response:
    past = reports.days_with_reports(caller.arena, limit=14)
    with caller.arena.database.read() as sql:
        sizes = stored_packs.sizes(sql)
    closed = days.calendar(caller.arena).closed
    return page("sokoban/practice.html", tiers=TIERS, packs=sizes, past=past, closed=closed)


def _pack_page(caller: Caller, pack: str) -> Response:
    after = min(abs(request.args.get("after", 0, int)), 2**31)
    with caller.arena.database.read() as sql:
        found = packs.levels(sql, pack, after, _LEVELS_A_PAGE + 1)
    shown = {"levels": found[:_LEVELS_A_PAGE], "has_more": len(found) > _LEVELS_A_PAGE}
    return page("sokoban/pack.html", pack=packs.pack_name(pack), **shown)


@blueprint.post("/play/act")
def act() -> Response:
    """Always 200, with the run as it now stands and what the page should make of that."""
    caller, given = context.person(), Input.read(context.values(context.current()))
    try:
        if not given.run and people.visitor(caller) is people.VISITOR:
            return account.join_and_repeat(caller)
        return _update(caller, _act(caller, given), "landed")
    except actions.Stale as stale:
        return _update(caller, stale.play, "stale")
    except Refusal as refusal:
        if refusal.status >= 500:  # The page keeps its keys and sends them again.
            raise
        return _update(caller, _look(caller, given), "refused", refusal.message)


def _act(caller: Caller, given: Input) -> Play:
    run_id = given.run or _begin(caller, given)
    if given.command == rules.UNDO:
        play = actions.look(caller, SOKOBAN.name, run_id)
        if play.run.mode != PRACTICE:
            raise Refusal("no_undo", "Free undo is for practice. A ranked run has one retrace.")
        if play.finished:
            return practice.undo_loss(caller, play)
    if not (moves := [given.command] if given.command else list(given.moves)):
        raise Refusal("invalid_direction", "No move was sent.")
    expected = lambda play: turn_of(play) == given.turn  # noqa: E731
    return actions.act(
        caller,
        actions.Turn(SOKOBAN.name, moves, run_id, None, expected, continue_if_blocked=True),
    )


def _begin(caller: Caller, table: Table) -> int:
    """A run that is already stored is never passed over, or a retry could spend an attempt."""
    if table.mode == PRACTICE:
        return practice.current_or_new(caller, table.choice(), "text").run.id
    play = people.today(caller, DAILY)
    if play.puzzle.id != table.puzzle:
        raise Refusal("new_day", "A new day has begun, and this is its puzzle.")
    return play.run.id or attempts.current_or_new(caller, DAILY).run.id


def _look(caller: Caller, table: Table) -> Play:
    if table.mode != PRACTICE:
        return people.today(caller, DAILY)
    if table.run:
        with suppress(Refusal):  # It has been pruned, or the cookie has changed.
            return actions.look(caller, SOKOBAN.name, table.run)
    return people.practising(caller, practice.puzzle_of(caller, table.choice()))


@blueprint.get("/play/look")
def look() -> Response:
    """The run as it stands and, after a tap on a cell, the safe way there."""
    caller, tap = context.person(), Tap.read(request.args)
    play = _look(caller, tap)
    if tap.x is None or tap.y is None or play.finished:
        return _update(caller, play, "looked")
    level, position = play.puzzle.content.level, play.state.position
    cell = tap.y * level.size + tap.x
    # A block next to the player can be tapped to push it.
    pushes = (move for move, offset in level.offsets.items() if position.player + offset == cell)
    moves = next(pushes, None) if cell in position.boxes else safe_path(level, position, cell)
    if not moves:
        return _update(caller, play, "looked", "There is no safe walk to that cell.")
    cells = list(accumulate((level.offsets[move] for move in moves), initial=position.player))
    return _update(caller, play, "looked", route={"moves": moves, "cells": cells})


def _game_page(caller: Caller, play: Play, table: Table) -> Response:
    chosen = {"mode": table.mode, **table.choice()._asdict()}
    query = urlencode({name: value for name, value in chosen.items() if value})
    calendar = days.calendar(caller.arena)
    response = page("sokoban/play.html", query=query, calendar=calendar, **_view(caller, play))
    return account.with_cookie(response, caller) if play.player.id else response


def _update(
    caller: Caller, play: Play, outcome: str, message: str = "", route: object = None
) -> Response:
    view = _view(caller, play)
    response = page("sokoban/update.html", message=message, route=route, **view)
    response.headers.extend({"X-Outcome": outcome, "X-Puzzle": str(play.puzzle.id)})
    return response


def _view(caller: Caller, play: Play) -> dict[str, object]:
    run, budget = play.run, rules.step_budget(play.state.optimal)
    view = {"play": play, "turn": turn_of(play), "budget": budget}
    if play.finished:
        view["replay_url"] = links.replay_url(caller, run)
        if run.day and run.status == rules.SOLVED:
            view["verdict"] = placings.verdict(caller.arena, play.player, run.mode, run.day)
        if pack := play.puzzle.source.get("pack"):
            with caller.arena.database.read() as sql:
                view["next_levels"] = stored_packs.levels(sql, pack, play.puzzle.source["level"], 1)
    return view
