"""Data folders to measure against, filled without going through HTTP."""

import random
import secrets
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from colosseum.clock import add_days
from colosseum.config import Settings
from colosseum.games.registry import BOARDS
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.games.sokoban.spec import DAILY
from colosseum.services import days
from colosseum.services.accounts import agents, keys, people
from colosseum.services.admin.opening import open_arena
from colosseum.services.arena import Arena, Caller
from colosseum.services.play import attempts
from colosseum.services.ranking import standings
from colosseum.services.runs import plays, puzzles
from colosseum.store import players, rankings, rows, runs
from colosseum.store.runs import Run


class Field(NamedTuple):
    """Players who each have an open run of today's puzzle."""

    solution: str
    puzzle_id: int
    agents: list[tuple[str, str]]  # Name and key.
    people: list[tuple[int, str]]  # Run id and cookie.


def with_players(folder: Path, tier: int, agent_count: int, people_count: int = 0) -> Field:
    with closing(open_arena(Settings(data=folder), create=True)) as arena:
        today = days.calendar(arena).today
        recipe = {"tier": tier, "seed": secrets.token_hex(8)}
        puzzle = puzzles.find_or_make(
            Caller(arena), f"daily/{today}", SOKOBAN, recipe, {"date": today}
        )
        field = Field(puzzle.content.solution.lower(), puzzle.id, [], [])
        for name in (f"agent-{number}" for number in range(agent_count)):
            field.agents.append(
                (name, attempts.register(Caller(arena), agents.Registration(name))[0])
            )
        for _ in range(people_count):
            person = Caller(arena, key=people.join(Caller(arena)), kind="human")
            field.people.append((attempts.current_or_new(person, DAILY).run.id, person.key))
    return field


def with_history(folder: Path, agent_count: int, run_count: int, day_count: int = 30) -> None:
    """All the runs fall in the last 30 days, which is the worst case for every board.

    Agent n has the name `agent-n` and the key `key-n`. Agent 1 plays every day.
    """
    with closing(open_arena(Settings(data=folder), create=True)) as arena:
        today, chance = days.calendar(arena).today, random.Random()
        with arena.database.write() as sql:
            everyone = [_agent(sql, number, chance) for number in range(1, agent_count + 1)]
        for day in (add_days(today, -back) for back in range(day_count)):
            playing = {everyone[0], *chance.sample(everyone[1:], run_count // day_count - 1)}
            _play_day(arena, day, playing, chance)
        with arena.database.write() as sql:
            for period, span in standings.spans(sql).items():
                totals = (
                    standings.expected_total(sql, p.id, DAILY.name, period, span) for p in everyone
                )
                _fill(sql, period, list(filter(None, totals)))


def _fill(sql, period: str, found: list[rankings.Standing]) -> None:
    for standing in found:
        rows.insert(sql, rankings.Standing, **standing._asdict())
    rankings.recut(sql, rankings.Ranking(DAILY.name, period, "agent"))


def with_idle_runs(folder: Path) -> None:
    """Give each of today's players a next run that they never begin, as reading the state does."""
    with closing(open_arena(Settings(data=folder))) as arena:
        today = days.calendar(arena).today
        puzzle = puzzles.of_day(arena, DAILY, today)
        columns = {"mode": DAILY.name, "view": DAILY.view, "day": today, "attempt": 2}
        with arena.database.write() as sql:
            found = list(runs.of_puzzle(sql, puzzle.id))
            idle = {run.player_id for run in found} - {r.player_id for r in found if r.attempt > 1}
            for player_id in idle:
                plays.create(arena, sql, players.get(sql, player_id), puzzle, **columns)


def _agent(sql, number: int, chance: random.Random) -> players.Player:
    name = f"agent-{number}"
    labels = {"harness": chance.choice(["model", "tools", "solver"]), "model": "a benchmark script"}
    labels["country_code"] = chance.choice(["CN", "US", "DE", "BR", None])
    key_hash = keys.digest(f"key-{number}")
    return players.add(
        sql, kind="agent", key_hash=key_hash, name=name, name_key=name, created_at=0, **labels
    )


def _play_day(arena: Arena, day: str, playing: set[players.Player], chance: random.Random) -> None:
    puzzle = puzzles.with_proof(arena, puzzles.of_day(arena, DAILY, day))
    endings = [_ending(puzzle, detours) for detours in (0, 0, 0, 1, 2, 3, 4, 99)]
    board, found = BOARDS[DAILY.name], []
    with arena.database.write() as sql:
        for player in playing:
            began, seconds = arena.clock() - chance.uniform(200, 50_000), chance.uniform(0, 120)
            actions, state = chance.choice(endings) if player.id > 1 else endings[3]
            run = {"player_id": player.id, "puzzle_id": puzzle.id, "mode": "daily", "view": "text"}
            run |= {"day": day, "attempt": 1, "seed": "", "actions": actions, "mark": None}
            run |= {"opened_at": began, "started_at": began, "moved_at": began + seconds}
            run |= plays.state_columns(puzzle, state, run["moved_at"] - began)
            stored = Run(id=rows.insert(sql, Run, **run), **run)
            found.append(standings.of_day(player, board, day, [stored]))
        _fill(sql, day, found)


def _ending(puzzle: puzzles.Puzzle, detours: int) -> tuple[str, rules.State]:
    """The optimal route with one of its walks gone back over, which may use up the budget."""
    best = puzzle.content.solution
    at = next(index for index, move in enumerate(best) if move.islower())
    back = best[at].translate(str.maketrans("udlr", "durl"))
    state, made = SOKOBAN.start(puzzle.content, ""), []
    for move in (best[:at] + (best[at] + back) * detours + best[at:]).lower():
        if state.status == "playing":
            state, _ = SOKOBAN.apply(puzzle.content, state, move)
            made.append(move)
    return ",".join(made), state
