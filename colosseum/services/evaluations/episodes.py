"""Storing an evaluation, and opening and scoring its episodes."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from colosseum.errors import Refusal
from colosseum.games.protocol import Json
from colosseum.games.registry import rules_of
from colosseum.games.spec import EVALUATION
from colosseum.phrases import phrase
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations import suites
from colosseum.services.evaluations.plan import Plan
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.store import evaluations, players, runs
from colosseum.store.evaluations import Episode, Evaluation, Task, Usage


def create(arena: Arena, plan: Plan, tasks: Sequence[Task], **columns: Any) -> Evaluation:
    """Store an evaluation. Its runs belong to a player of its own."""
    columns = {"rules_version": plan.spec.rules.version, "created_at": arena.clock()} | columns
    suite_hash = suites.fingerprint(arena, rules_of(plan.game, columns["rules_version"]), tasks)
    described = {"name": plan.player, "plan": plan.model_dump_json(), "suite_hash": suite_hash}
    with arena.database.write() as sql:
        draft_hash = keys.digest(keys.new_api_key())
        player = players.add(sql, kind=EVALUATION, key_hash=draft_hash, created_at=arena.clock())
        players.update(sql, player.id, key_hash=keys.digest(_key(arena, player.id)))
        evaluation = evaluations.add(sql, player_id=player.id, **described, **columns)
        evaluations.add_episodes(sql, evaluation.id, tasks)
    return evaluation


def revise(arena: Arena, evaluation: Evaluation, plan: Plan) -> Evaluation:
    """Store a changed plan, and add the episodes that it calls for. Those played stay."""
    old, changes = plan_of(evaluation), {"plan": plan.model_dump_json(), "name": plan.player}
    with arena.database.write() as sql:
        if (old.maps, old.epochs) == (plan.maps, plan.epochs):
            return evaluations.update(sql, evaluation, **changes)
        had = [episode.task for episode in evaluations.episodes(sql, evaluation.id)]
        maps = [task for task in had if task.epoch == 1]
        wanted = (
            suites.tasks(arena, plan)
            if old.maps != plan.maps
            else suites.repeated(maps, plan.epochs)
        )
        if not set(had) <= set(wanted):
            advice = "An evaluation can grow, but leaves out no map that it was given."
            raise Refusal("invalid_maps", f"That would drop some of its maps. {advice}")
        known = set(had)
        evaluations.add_episodes(
            sql, evaluation.id, (t for t in wanted if t not in known), len(had)
        )
        suite_hash = suites.fingerprint(
            arena, rules_of(plan.game, evaluation.rules_version), wanted
        )
        return evaluations.update(sql, evaluation, suite_hash=suite_hash, **changes)


def discard_if_empty(arena: Arena, evaluation: Evaluation) -> bool:
    """Delete an evaluation in which nothing was played or paid for, and say whether it was."""
    with arena.database.write() as sql:
        if any(e.score is not None or e.turns for e in evaluations.episodes(sql, evaluation.id)):
            return False
        players.delete(sql, evaluation.player_id)
    return True


def plan_of(evaluation: Evaluation) -> Plan:
    return Plan.model_validate_json(evaluation.plan)


def caller_of(arena: Arena, evaluation: Evaluation) -> Caller:
    return Caller(arena, key=_key(arena, evaluation.player_id), kind=EVALUATION)


def pending(arena: Arena, evaluation: Evaluation) -> list[Episode]:
    with arena.database.read() as sql:
        return [each for each in evaluations.episodes(sql, evaluation.id) if each.score is None]


def open_run(
    arena: Arena, evaluation: Evaluation, episode: Episode, make_current: bool = False
) -> Play:
    """Return the episode's one run, which is stored the first time.

    With `make_current`, moves that name no run go to it from now on, unless it has ended.
    """
    plan = plan_of(evaluation)
    puzzle = suites.puzzle_of(arena, rules_of(plan.game, evaluation.rules_version), episode.task)

    def find_or_store(sql: Connection) -> Play:
        player = players.get(sql, evaluation.player_id)
        stored = evaluations.episode(sql, evaluation.id, position=episode.position) or episode
        if run := runs.get(sql, stored.run_id):
            play = plays.load(arena, player, run)
        elif stored.score is not None:
            raise plays.no_active_run(phrase("That map has been given up."))
        else:
            columns = {"mode": EVALUATION, "view": plan.view, "attempt": episode.epoch}
            play = plays.create(arena, sql, player, puzzle, episode.seed, **columns)
            evaluations.update_episode(sql, evaluation.id, episode.position, run_id=play.run.id)
        if make_current and not play.finished:
            players.update(sql, player.id, run_id=play.run.id)
        return play

    return arena.group_commit.run(find_or_store)


def score(
    sql: Connection, evaluation_id: int, position: int, play: Play, ending: str | None
) -> None:
    """Score an episode from its run. `ending` is given where the game's rules did not end it."""
    ending = ending or play.run.reason or play.run.status
    points = points_of(play)
    evaluations.update_episode(
        sql, evaluation_id, position, score=points, ending=ending, error=None
    )


def points_of(play: Play) -> float:
    """Return what a run scores in its evaluation: nothing, if the operator has voided it."""
    return 0.0 if play.run.mark else play.puzzle.game.points(play.state)


@dataclass(frozen=True)
class Journal:
    """One episode's transcript and usage, stored as they happen so that a crash loses neither.

    A message has `role` and `content`, and may have `reasoning` and `tool_calls`. A key that
    begins with `_` is for going on with the conversation, and is never shown or exported.
    """

    arena: Arena
    evaluation_id: int
    position: int

    def messages(self) -> list[Json]:
        with self.arena.database.read() as sql:
            return evaluations.transcript(sql, self.evaluation_id, self.position)

    def shown(self) -> list[Json]:
        """Return the messages for a reader, without the tokens of any links that they hold."""
        kept = [{k: v for k, v in each.items() if k[:1] != "_"} for each in self.messages()]
        shown: list[Json] = json.loads(re.sub(r"\?token=\w+", "", json.dumps(kept)))
        return shown

    def add(self, *messages: Json, usage: Usage | None = None) -> None:
        with self.arena.database.write() as sql:
            for message in messages:
                evaluations.add_message(sql, self.evaluation_id, self.position, message)
            if usage:
                evaluations.add_usage(sql, self.evaluation_id, self.position, usage)


def _key(arena: Arena, player_id: int) -> str:
    return arena.sign("evaluation key", player_id)
