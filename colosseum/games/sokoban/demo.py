"""How the demo's players play Sokoban."""

from dataclasses import replace

from colosseum.games.dice import Dice
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.bots import greedy_moves, random_moves
from colosseum.games.sokoban.game import Map


def play(puzzle: Map, state: rules.State, kind: str, skill: float, dice: Dice) -> tuple[str, str]:
    """Return a note and moves: more often a solution, and a shorter one, the higher the skill."""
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
