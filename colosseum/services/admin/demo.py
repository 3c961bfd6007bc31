"""Fills an arena with bots' runs over past days, through the same services as anyone."""

from collections.abc import Iterator

from colosseum.games.dice import Dice
from colosseum.games.registry import BOARDS, GAMES, MODES
from colosseum.games.spec import Mode
from colosseum.services import days
from colosseum.services.accounts import agents, people
from colosseum.services.arena import Arena, Caller
from colosseum.services.play import actions, attempts

AGENTS, PEOPLE = 14, 8
_COUNTRIES = ("CN", "US", "DE", None, "JP", "BR", "IN")


def fill(arena: Arena, day_count: int) -> Iterator[None]:
    """Play the past days, yielding after each. Takes over the arena's clock."""
    end = arena.clock()
    now = end - day_count * 86400
    arena.clock = lambda: now
    days.believe_clock(arena)
    cast = _cast(arena)
    for day in range(day_count, -1, -1):
        now = end - day * 86400
        days.believe_clock(arena)
        for caller, skill in cast:
            now += 0.001  # So that no two finish at once.
            dice = Dice(day, caller.key)
            for mode in MODES.values():
                if caller.kind in BOARDS[mode.name].kinds and dice.random() < 0.55 + skill / 2:
                    _play(caller, mode, skill * (0.7 if mode.view == "image" else 1), dice)
        yield


def _cast(arena: Arena) -> list[tuple[Caller, float]]:
    cast = []
    for number in range(AGENTS):
        skill, country = 1 - number / AGENTS, _COUNTRIES[number % len(_COUNTRIES)]
        form = agents.Registration(
            f"demo-bot-{number + 1}", country, f"demo script, {skill:.0%} skill", "solver"
        )
        cast.append((Caller(arena, key=attempts.register(Caller(arena), form)[0]), skill))
    for number in range(PEOPLE):
        caller = Caller(arena, key=people.join(Caller(arena)), kind="human")
        people.choose_name(caller, f"demo-bot-p{number + 1}", _COUNTRIES[number % len(_COUNTRIES)])
        cast.append((caller, 0.85 - number / 12))
    return cast


def _play(caller: Caller, mode: Mode, skill: float, dice: Dice) -> None:
    """Use some of the day's attempts, until one earns a result."""
    if (demo := GAMES[mode.game].demo) is None:
        return
    for _ in range(dice.between(1, mode.runs_a_day)):
        play = attempts.current_or_new(caller, mode)
        note, moves = demo(play.puzzle.content, play.state, caller.kind, skill, dice)
        moves = [*moves, *filter(None, [play.puzzle.game.resignation])]
        play = actions.act(caller, actions.ActionRequest(mode.game, moves, play.run.id, note)).play
        if play.puzzle.game.result(play.state, 0.0):
            return
