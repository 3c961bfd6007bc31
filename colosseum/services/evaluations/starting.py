"""Starting an evaluation that a player takes on a server, on fresh secret maps."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from colosseum.games.protocol import Json
from colosseum.services import days
from colosseum.services.accounts import agents, keys, limits, names
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations import episodes, next_map, referee, results, suites
from colosseum.services.evaluations.plan import Plan
from colosseum.services.evaluations.results import Results
from colosseum.services.runs import bulk
from colosseum.store import entries, evaluations, players
from colosseum.store.entries import Entry
from colosseum.store.evaluations import Evaluation, Task
from colosseum.store.events import Event
from colosseum.store.players import Player

KEPT_A_PLAYER = 10  # Besides the latest of each suite.


def start(caller: Caller, plan: Plan) -> Results:
    """Start an evaluation for the caller, and finish any that they have open of that suite."""
    arena = caller.arena
    suites.require_known(plan.spec, plan.suite)
    plan = plan.model_copy(update={"seed": secrets.token_hex(16)})
    tasks = suites.tasks(arena, plan)
    with bulk.write(arena) as sql:
        owner = keys.authenticate(sql, caller)
        limits.spend(caller, limits.EVALUATIONS)
        taken = entries.of_suites(sql, owner.id)
        earlier = [e for e, _ in taken if (e.game, e.suite) == (plan.game, plan.suite)]
        for entry in earlier:
            referee.finish(arena, entry.id)
        attempt = earlier[-1].attempt + 1 if earlier else 1
        evaluation = enter(arena, sql, owner, plan, tasks, attempt)
        _forget_old(sql, taken)
    report = results.of(arena, evaluation)
    next_map.make_ahead(arena, evaluation, report.episodes[0])
    return report


def enter(
    arena: Arena,
    sql: Connection,
    owner: Player,
    plan: Plan,
    tasks: Sequence[Task],
    attempt: int,
    event: Event | None = None,
    **figures: float,
) -> Evaluation:
    """Store a hosted evaluation and its entry."""
    evaluation = episodes.create(arena, plan, tasks, origin="hosted", prompt_version=0)
    key_hash = keys.digest(referee.key_of(arena, evaluation))
    players.update(sql, evaluation.player_id, key_hash=key_hash, status=owner.status)
    columns: Json = {"game": plan.game, "suite": plan.suite, "attempt": attempt, "maps": len(tasks)}
    if event:
        columns |= {"event_id": event.id, "closes_at": event.ends_at}
    now = days.calendar(arena).time_to_record(arena.clock())
    expires_at = referee.expiry(now, event.ends_at if event else None)
    entries.add(
        sql, id=evaluation.id, owner_id=owner.id, expires_at=expires_at, **columns, **figures
    )
    return evaluations.update(sql, evaluation, name=plan.label or "")


def start_once(caller: Caller, plan: Plan) -> tuple[Results, bool]:
    """Return the agent's open evaluation of that suite, or start one; and say whether it is new.

    This suits a button, which may be pressed twice and whose reply may be lost.
    """
    arena = caller.arena
    referee.finish_overdue(arena)
    with arena.database.write() as sql:
        for entry, evaluation in entries.of_suites(sql, keys.authenticate(sql, caller).id):
            if entry.finished_at is None and (entry.game, entry.suite) == (plan.game, plan.suite):
                return results.of(arena, evaluation), False
        return start(caller, plan), True


def register_and_start(
    caller: Caller, form: agents.Registration, secret: str, plan: Plan
) -> tuple[Results, bool]:
    """Do as `start_once` for a new agent. Repeated with the same secret, it finds that agent."""
    arena, today = caller.arena, days.calendar(caller.arena).today
    key = _agent_key(arena, secret, names.valid_name(form.name))
    with arena.database.write() as sql:
        if keys.holder(sql, replace(caller, key=key)) is None:
            _, player = agents.create(caller, sql, form, today)
            players.update(sql, player.id, key_hash=keys.digest(key))
        return start_once(replace(caller, key=key), plan)


def owners_key(report: Results, secret: str) -> str | None:
    """Return the key of the evaluation's agent, if this secret made it and it still works."""
    if report.owner is None:
        return None
    key = _agent_key(report.arena, secret, report.owner.name or "")
    return key if keys.find_holder(Caller(report.arena, key=key, kind="agent")) else None


def of_key(arena: Arena, eval_key: str) -> Results | None:
    """Return the hosted evaluation that the key plays, if it is still kept."""
    with arena.database.read() as sql:
        player = players.find(sql, "key_hash", keys.digest(eval_key))
        evaluation = player and evaluations.of_player(sql, player.id)
    return results.of(arena, evaluation) if evaluation and evaluation.origin == "hosted" else None


def _forget_old(sql: Connection, taken: list[tuple[Entry, Evaluation]]) -> None:
    latest = {(entry.game, entry.suite): entry.id for entry, _ in taken}.values()
    for _, evaluation in [pair for pair in taken if pair[0].id not in latest][:-KEPT_A_PLAYER]:
        players.delete(sql, evaluation.player_id)


def _agent_key(arena: Arena, secret: str, name: str) -> str:
    return keys.KEY_PREFIX + arena.sign("browser's agent", f"{secret}/{names.name_key(name)}")
