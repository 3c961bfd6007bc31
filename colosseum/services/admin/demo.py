"""Fills an arena with bots' runs over past days, through the same services as anyone."""

from collections.abc import Iterator
from dataclasses import replace

from colosseum.games.artillery import bots as gunners
from colosseum.games.dice import Dice
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.bots import greedy_moves, random_moves
from colosseum.games.sokoban.game import SOKOBAN, Map
from colosseum.services import days
from colosseum.services.accounts import agents, people
from colosseum.services.arena import Arena, Caller
from colosseum.services.artillery import daily
from colosseum.services.modes import MODES, Mode
from colosseum.services.play import actions, attempts

AGENTS, PEOPLE = 14, 8
_COUNTRIES = ("CN", "US", "DE", None, "JP", "BR", "IN")


def fill(arena: Arena, day_count: int) -> Iterator[None]:
    """Yields after each day. Takes over the arena's clock."""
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
            if dice.random() < 0.55 + skill / 2:
                _sokoban(caller, MODES["daily"], skill, dice)
                _artillery(caller, skill, dice)
            if caller.kind == "agent" and dice.random() < 0.5:
                _sokoban(caller, MODES["visual"], skill * 0.7, dice)
        yield


def _cast(arena: Arena) -> list[tuple[Caller, float]]:
    cast = []
    for number in range(AGENTS):
        skill, country = 1 - number / AGENTS, _COUNTRIES[number % len(_COUNTRIES)]
        form = agents.Registration(
            f"demo-bot-{number + 1}", country, f"demo script, {skill:.0%} skill", "solver"
        )
        cast.append((Caller(arena, key=agents.register(Caller(arena), form)[0]), skill))
    for number in range(PEOPLE):
        caller = Caller(arena, key=people.join(Caller(arena)), kind="human")
        people.choose_name(caller, f"demo-bot-p{number + 1}", _COUNTRIES[number % len(_COUNTRIES)])
        cast.append((caller, 0.85 - number / 12))
    return cast


def _sokoban(caller: Caller, mode: Mode, skill: float, dice: Dice) -> None:
    for _ in range(dice.between(1, mode.runs_a_day)):
        play = attempts.current_or_new(caller, mode)
        note, moves = _route(play.puzzle.content, skill, dice)
        play = actions.act(
            caller, actions.Turn(SOKOBAN.name, [*moves, rules.RESIGN], play.run.id, note)
        )
        if play.run.status == rules.SOLVED:
            return


def _route(puzzle: Map, skill: float, dice: Dice) -> tuple[str, str]:
    level, best = puzzle.level, puzzle.solution.lower()
    budget, cut = rules.step_budget(len(best)), dice.between(1, len(best) - 1)
    if dice.random() < skill:
        # Walking back and forth along the route wastes steps without changing the position.
        walks = [n for n, move in enumerate(puzzle.solution) if move.islower()]
        at = dice.choice(walks) + 1 if walks else 0
        back = best[at - 1].translate(str.maketrans("udlr", "durl")) + best[at - 1]
        detours = int(dice.random() * (1 - skill) * len(best) / 3) if walks else 0
        return "Demo bot: the known route, with detours.", best[:at] + back * detours + best[at:]
    if dice.random() < 0.3:
        return "Demo bot: nearest block to nearest node.", greedy_moves(level, budget)
    *_, midway = level.trail(best[:cut])
    wander = random_moves(replace(level, start=midway), budget, dice)
    return "Demo bot: part of the route, then random steps.", best[:cut] + wander


def _artillery(caller: Caller, skill: float, dice: Dice) -> None:
    play = daily.state(caller, None)
    maps = 1 if caller.kind == "human" and dice.random() < 0.7 else len(play.puzzle.content)
    while len((state := play.state).scores) < maps:
        bot = gunners.solver if dice.random() < skill**3 else gunners.bracketing
        aim = bot(play.puzzle.content[state.map_index], state.current_shots, state.physics)
        play = daily.fire(caller, aim, play.run.id, None, lambda play: True)
