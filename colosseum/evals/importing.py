"""Reading an exported evaluation. Only its actions are trusted: every score is worked out again."""

import hashlib
import io
import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from colosseum.errors import Refusal
from colosseum.evals import runner
from colosseum.games.protocol import Game, Json
from colosseum.games.registry import GAMES, rules_of
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations import episodes, results, suites
from colosseum.services.evaluations.episodes import Journal
from colosseum.services.evaluations.plan import Plan
from colosseum.services.evaluations.results import Results
from colosseum.services.play import actions
from colosseum.services.runs.plays import Play
from colosseum.store import players, puzzles
from colosseum.store.evaluations import Task, Usage
from colosseum.text import one_line

_Amount = Annotated[int, Field(ge=0, le=2**40)]
# What a game's rules can raise when given a made-up layout or action.
_RULE_ERRORS = (Refusal, ValueError, TypeError, LookupError, AssertionError, ArithmeticError)


class _Settings(Plan, frozen=True):
    prompt_version: _Amount
    rules_version: _Amount
    suite_hash: str

    @field_validator("label", "model", "bot", "suite", "seed")
    @classmethod
    def _one_line(cls, text: str | None) -> str | None:
        return text and one_line(text)[:200]


class _Row(BaseModel, allow_inf_nan=False):
    settings: _Settings
    map: Annotated[str, Field(max_length=100)]
    epoch: int = 1
    score: float | None = None
    solved: bool | None = None  # An unproven level has this alone.
    ending: Annotated[str, Field(pattern=r"^\w{1,40}$")] | None = None
    actions: str | None = None
    layout: Json | None = None
    transcript: list[Json] = []
    turns: _Amount = 0
    unreadable: _Amount = 0
    input_tokens: _Amount = 0
    cached_tokens: _Amount = 0
    output_tokens: _Amount = 0
    reasoning_tokens: _Amount = 0
    seconds: float = Field(default=0, ge=0)
    cost: float | None = Field(default=None, ge=0)


def load(arena: Arena, data: bytes) -> Results:
    """Store the evaluation that the JSONL holds, marked as self-reported; or refuse it whole."""
    # A shell or an editor may have saved it as UTF-16.
    rows = _read(io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace"))
    settings = next(iter(rows.values())).settings
    plan = Plan(**settings.model_dump(include=set(Plan.model_fields)))
    rules = rules_of(plan.game, settings.rules_version)
    tasks = _tasks(arena, plan, rules, list(rows.values()))
    if suites.fingerprint(arena, rules, tasks) != settings.suite_hash:
        raise _bad("its maps are not those of the suite that it names")
    if strays := rows.keys() - {(task.label, task.epoch) for task in tasks}:
        raise _bad(f"{min(strays)[0]} is not in its suite")
    versions = settings.model_dump(include={"prompt_version", "rules_version"})
    evaluation = episodes.create(arena, plan, tasks, origin="imported", **versions)
    try:
        player = _replaying([rows.get((task.label, task.epoch)) for task in tasks])
        for _ in runner.play(arena, evaluation, player, concurrency=1):
            pass
    except BaseException:
        with arena.database.write() as sql:
            players.delete(sql, evaluation.player_id)
        raise
    return results.of(arena, evaluation)


def _read(lines: Iterable[str]) -> dict[tuple[str, int], _Row]:
    rows: dict[tuple[str, int], _Row] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = _Row.model_validate_json(line)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"]))
            raise _bad(f"line {number}: {where} {problem['msg']}") from None
        if row.settings != next(iter(rows.values()), row).settings:
            raise _bad(f"line {number} is from another evaluation")
        if row.settings.game not in GAMES:
            raise _bad(f"this arena has no game called {row.settings.game}")
        if rows.setdefault((row.map, row.epoch), row) is not row:
            raise _bad(f"line {number} repeats {row.map}")
    if not rows:
        raise _bad("it is empty")
    return rows


def _tasks(arena: Arena, plan: Plan, rules: Game[Any, Any], rows: Sequence[_Row]) -> list[Task]:
    """Return the suite's tasks: from its seed, or for a pack from the levels in the file."""
    if plan.suite in plan.spec.eval_spec.suites or not rows[0].layout:
        return suites.tasks(arena, plan)
    maps = [_level(arena, rules, row) for row in rows if row.epoch == 1]
    return suites.repeated(maps, plan.epochs)


def _level(arena: Arena, rules: Game[Any, Any], row: _Row) -> Task:
    """Check and store the row's level, and return the task that plays it."""
    layout = row.layout or {}
    try:
        proof = rules.prove(layout)
        proven = rules.is_proven(rules.load(layout, None))
    except _RULE_ERRORS as error:
        raise _bad(f"{row.map} is no valid level ({error})") from None
    key = f"practice/imported/{hashlib.sha256(repr((rules.version, layout)).encode()).hexdigest()}"
    with arena.database.write() as sql:
        puzzle_id = puzzles.add(sql, key, rules.name, rules.version, {}, layout)
        puzzles.put_proof(sql, puzzle_id, proof)
    return Task(row.map, 0, f"eval/{row.map.rpartition(' ')[2]}", puzzle_id, proven=proven)


def _replaying(rows: Sequence[_Row | None]) -> runner.PlayRun:
    """Return a player that repeats the actions of each row."""

    def play_run(caller: Caller, play: Play, journal: Journal) -> str | None:
        if row := rows[journal.position]:
            journal.add(*row.transcript, usage=Usage(*(getattr(row, n) for n in Usage._fields)))
        if row is None or (row.score is None and row.solved is None):
            raise runner.Unplayed("The file has no result for it.")
        moves, game = row.actions.split(",") if row.actions else [], play.puzzle.game
        try:
            end = actions.act(caller, actions.ActionRequest(game.name, moves, play.run.id)).play
        except _RULE_ERRORS:
            end = play
        if end.run.action_list != moves:
            raise _bad(f"the actions of {row.map} cannot be played on its map")
        stopped_short = not end.finished or moves[-1] == game.resignation
        return row.ending if stopped_short and row.ending not in ("solved", "finished") else None

    return play_run


def _bad(cause: str) -> Refusal:
    advice = "`colosseum evals export` writes one."
    return Refusal("invalid_file", one_line(f"That is no exported evaluation: {cause}. {advice}"))
