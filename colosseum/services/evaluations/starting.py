"""Starting an evaluation from a button, which may be pressed twice and whose reply may be lost."""

from dataclasses import replace

from colosseum.services import days
from colosseum.services.accounts import agents, keys, names
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations import referee, results
from colosseum.services.evaluations.plan import Plan
from colosseum.services.evaluations.results import Results
from colosseum.store import entries, evaluations, players


def start_once(caller: Caller, plan: Plan) -> tuple[Results, bool]:
    """Return the agent's open evaluation of that suite, or start one; and say whether it is new."""
    arena = caller.arena
    referee.finish_overdue(arena)
    with arena.database.write() as sql:
        for entry, evaluation in entries.of_suites(sql, keys.authenticate(sql, caller).id):
            if entry.finished_at is None and (entry.game, entry.suite) == (plan.game, plan.suite):
                return results.of(arena, evaluation), False
        return referee.start(caller, plan), True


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


def _agent_key(arena: Arena, secret: str, name: str) -> str:
    return keys.KEY_PREFIX + arena.sign("browser's agent", f"{secret}/{names.name_key(name)}")
