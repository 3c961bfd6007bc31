"""Unranked Sokoban: the tiers, imported packs and closed days."""

import secrets
from typing import Any, NamedTuple

from colosseum.errors import Refusal, try_later
from colosseum.games.protocol import PLAYING, Game, Json
from colosseum.games.registry import GAMES
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.games.sokoban.spec import DAILY
from colosseum.games.spec import PRACTICE
from colosseum.phrases import phrase, sentences
from colosseum.services import days
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.play.actions import ActionRequest, act
from colosseum.services.puzzle import Puzzle
from colosseum.services.runs import allowance, packs, plays, puzzles
from colosseum.services.runs.plays import Play
from colosseum.store import events, players, runs
from colosseum.store import packs as stored_packs
from colosseum.store import puzzles as stored
from colosseum.text import slug

DEFAULT_TIER = 2


class Choice(NamedTuple):
    """One of: a tier and seed; a pack and level; the date of a closed day."""

    tier: int | None = None
    seed: str | None = None
    pack: str | None = None
    level: int | None = None
    date: str | None = None


def current_or_new(caller: Caller, choice: Choice, view: str) -> Play:
    """Return the caller's open run of that map and view, or a new one."""
    arena, player = caller.arena, keys.identify(caller)
    puzzle = _in_progress(arena, player.id, choice, view) or puzzle_of(caller, choice)
    return _open_on(caller, puzzle, view)


def _open_on(caller: Caller, puzzle: Puzzle, view: str) -> Play:
    arena = caller.arena
    with arena.database.write() as sql:
        player = keys.authenticate(sql, caller)
        if run := runs.open_on(sql, puzzle.id, player.id, PRACTICE, view):
            play = plays.load(arena, player, run)
        elif stored.exists(sql, puzzle.id):
            play = plays.create(arena, sql, player, puzzle, mode=PRACTICE, view=view, attempt=1)
            allowance.enforce(sql, play.run)
        else:
            raise try_later(
                "arena_busy", phrase("That map was being tidied away. Ask again."), 503, 1
            )
        players.update(sql, player.id, run_id=play.run.id)
    return play


def _in_progress(arena: Arena, player_id: int, choice: Choice, view: str) -> Puzzle | None:
    """Return the map being played, where none is named: asking again must not swap the board."""
    if choice.seed or choice.pack or choice.date:
        return None
    with arena.database.read() as sql:
        run = runs.latest(sql, player_id, PRACTICE)
    if run is None or run.status != PLAYING or run.view != view:
        return None
    puzzle = puzzles.get(arena, run.puzzle_id)
    return puzzle if choice.tier in (None, puzzle.content.tier) else None


def puzzle_of(caller: Caller, choice: Choice) -> Puzzle:
    named = [bool(choice.seed), bool(choice.pack or choice.level), bool(choice.date)]
    if sum(named) > 1 or (choice.level and not choice.pack):
        message = phrase("Choose a map by one of: `tier` and `seed`; `pack` and `level`; `date`.")
        raise Refusal("invalid_map", message)
    if choice.pack:
        with caller.arena.database.read() as sql:
            if event := next(
                (e for e in events.unsettled(sql) if e.pack == slug(choice.pack)), None
            ):
                raise _closed_for(event.name)
            puzzle_id = packs.level(sql, choice.pack, choice.level).puzzle_id
        return puzzles.get(caller.arena, puzzle_id)
    if choice.date:
        return _of_closed_day(caller, choice.date)
    seed = choice.seed or new_seed()
    try:
        return puzzles.of_seed(caller, _rules(), choice.tier or DEFAULT_TIER, seed)
    except Refusal as refusal:
        if refusal.code == "map_not_ready" and not choice.seed:
            advice = phrase("Ask again with seed=%(seed)s.", seed=seed)
            refusal.message = sentences(refusal.message, advice)
        raise


def _closed_for(event: str) -> Refusal:
    message = phrase("That pack is closed until the event %(event)s ends.", event=event)
    return Refusal("sealed", message, 403)


def new_seed() -> str:
    return secrets.token_hex(3)


def _of_closed_day(caller: Caller, day: str) -> Puzzle:
    arena, closed = caller.arena, days.calendar(caller.arena).closed
    if day > closed:
        message = phrase("Only a closed day can be practised: %(day)s or before.", day=closed)
        raise Refusal("day_not_closed", message)
    if puzzle := puzzles.find(arena, f"{DAILY.name}/{day}"):
        return puzzle
    # The arena was not running that day. This map has a seed of its own, so is never a ranked one.
    recipe = DAILY.recipe(day) | {"seed": arena.sign("spare puzzle", day)}
    return puzzles.find_or_make(caller, f"practice/day/{day}", _rules(), recipe, {"date": day})


def next_level(arena: Arena, source: Json) -> int | None:
    """Return the number of the level that follows a map in its pack, if any does."""
    if "pack" not in source:
        return None
    with arena.database.read() as sql:
        following = stored_packs.levels(sql, source["pack"], source["level"], 1)
    return following[0].number if following else None


def undo_loss(caller: Caller, lost: Play) -> Play:
    """Open a new run as the lost one stood before its last action. That one never changes."""
    if lost.run.status == rules.SOLVED:
        raise Refusal("no_undo", phrase("This map is solved, so there is nothing to undo."))
    steps = lost.state.path if lost.run.reason == "resigned" else lost.state.path[:-1]
    play = _open_on(caller, lost.puzzle, lost.run.view)
    if play.run.started_at is None and steps:
        return act(caller, ActionRequest(SOKOBAN.name, steps, play.run.id)).play
    return play


def _rules() -> Game[Any, Any]:
    return GAMES[SOKOBAN.name].rules
