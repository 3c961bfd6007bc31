"""People in the browser. Their key is a recovery code, kept in a cookie."""

from dataclasses import replace

from colosseum.errors import Refusal
from colosseum.games.protocol import PLAYING
from colosseum.services import days
from colosseum.services.accounts import agents, keys, limits, names
from colosseum.services.arena import Caller
from colosseum.services.modes import PRACTICE, Mode
from colosseum.services.play import attempts, plays, puzzles
from colosseum.services.play.plays import Play
from colosseum.services.play.puzzles import Puzzle
from colosseum.services.ranking import standings
from colosseum.store import players, runs
from colosseum.store.players import Player
from colosseum.store.runs import Run

VISITOR = Player(0, "human", None, None, None, None, None, None, "active", None, 0.0, None)


def visitor(caller: Caller) -> Player:
    with caller.arena.database.read() as sql:
        return keys.holder(sql, caller) or VISITOR


def join(caller: Caller, invite: str | None = None) -> str:
    """Store a new, nameless player, and return their recovery code."""
    code = keys.new_recovery_code()
    with caller.arena.database.write() as sql:
        agents.admit(caller, sql, invite)
        limits.spend(caller, limits.NEW_PEOPLE)
        players.add(sql, kind="human", key_hash=keys.digest(code), created_at=caller.arena.clock())
    return code


def recover(caller: Caller, typed: str) -> str:
    """The recovery code as it was issued, from however it was typed."""
    code = keys.tidy_code(typed)
    if visitor(replace(caller, key=code)) is VISITOR:
        limits.spend(caller, limits.WRONG_KEYS)
        raise Refusal("invalid_code", "No player has that recovery code. Check it for a typo.")
    return code


def choose_name(caller: Caller, written: str, country: str | None) -> None:
    name, country_code = names.valid_name(written), names.valid_country(country)
    names.refuse_reserved(name, caller.arena.settings.site_name)
    with caller.arena.database.write() as sql:
        player = keys.authenticate(sql, caller)
        if player.name:
            raise Refusal("already_named", "You have a name. Only the operator can change it.")
        agents.require_free(sql, name, "If it is yours, enter your recovery code.")
        players.update(sql, player.id, country_code=country_code, **names.columns(name))
        standings.update_all(sql, players.get(sql, player.id))


def practising(caller: Caller, puzzle: Puzzle) -> Play:
    """The visitor's open run of a practice map, or else its start position."""
    player = visitor(caller)
    with caller.arena.database.read() as sql:
        run = runs.open_on(sql, puzzle.id, player.id, PRACTICE, "text")
    return plays.load(caller.arena, player, run) if run else preview(player, puzzle, PRACTICE)


def today(caller: Caller, mode: Mode) -> Play:
    """The visitor's open or latest run, or else the start position. Stores nothing."""
    arena, calendar = caller.arena, days.calendar(caller.arena)
    player = visitor(caller) if caller.kind == "human" else VISITOR
    puzzle = puzzles.of_day(arena, mode, calendar.today)
    with arena.database.read() as sql:
        ended = [r for r in attempts.recent(sql, player, mode, calendar) if r.day == calendar.today]
        run = attempts.current(sql, player, mode, calendar) or (ended[-1] if ended else None)
        if run:
            play = plays.load(arena, player, run)
        else:
            play = preview(player, puzzle, mode.name, calendar.today)
        return plays.with_history(sql, play, calendar)


def preview(player: Player, puzzle: Puzzle, mode: str, day: str | None = None) -> Play:
    """The start of a run that has not been stored. Its id is 0."""
    blank = (day, 1, "", "", "", PLAYING, None, 0, None, 0.0, None, None, None)
    run = Run(0, player.id, puzzle.id, mode, "text", *blank)
    return Play(player, run, puzzle, puzzle.game.start(puzzle.content, ""))
