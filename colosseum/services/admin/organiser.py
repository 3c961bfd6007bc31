"""What an event's organiser can do. Each act has its line in the audit log."""

import secrets
from collections.abc import Callable, Iterable
from typing import NamedTuple

from colosseum.errors import Refusal, quoted
from colosseum.games.protocol import Json
from colosseum.services.accounts import agents
from colosseum.services.admin.operator import Operator
from colosseum.services.arena import Arena
from colosseum.services.evaluations import episodes, events, referee, suites
from colosseum.services.evaluations.plan import Plan
from colosseum.services.runs import puzzles
from colosseum.store import entries, evaluations, players
from colosseum.store import events as stored
from colosseum.store.evaluations import Episode
from colosseum.store.events import Entrant, Event
from colosseum.text import slug


class Terms(NamedTuple):
    starts_at: float
    ends_at: float
    entries: int = 1
    invite_only: bool = False


def create(
    operator: Operator,
    written: str,
    plan: Plan,
    terms: Terms,
    tracked: Callable[[list[Episode]], Iterable[Episode]] = iter,
) -> Event:
    """Make an event with all its maps ready, or refuse and leave nothing."""
    arena, name = operator.arena, slug(written)
    if terms.ends_at <= max(terms.starts_at, arena.clock()):
        cause = "before its start" if terms.ends_at <= terms.starts_at else "in the past"
        raise Refusal("invalid_time", f"The event's end is {cause}. Give a later --ends.")
    _require_new(operator, name, written)
    plan = plan.model_copy(update={"seed": secrets.token_hex(16)})
    template = episodes.create(
        arena, plan, suites.tasks(arena, plan), origin="template", prompt_version=0
    )
    try:
        for episode in tracked(episodes.pending(arena, template)):
            puzzles.with_proof(arena, episodes.open_run(arena, template, episode).puzzle)
        with arena.database.write() as sql:
            _require_new(operator, name, written)
            pack = None if plan.suite in plan.spec.eval_spec.suites else plan.suite
            operator.record(sql, "created", f"event {name}")
            return stored.add(sql, name=name, template_id=template.id, pack=pack, **terms._asdict())
    except BaseException:
        episodes.discard_if_empty(arena, template)
        raise


def move_end(operator: Operator, name: str, ends_at: float | None) -> Event:
    """Move an event's end; by default to now, which opens its answers."""
    arena = operator.arena
    with arena.database.write() as sql:
        event, now = _unsettled(arena, name), arena.clock()
        if ends_at is not None and ends_at <= max(now, event.starts_at):
            raise Refusal("invalid_time", "The new end must be after now, and after the start.")
        end = ends_at or now
        for entry, _ in stored.entries(sql, event.id):
            if entry.finished_at is None:
                entries.update(sql, entry, closes_at=end, expires_at=referee.expiry(now, end))
        event = stored.update(sql, event, starts_at=min(event.starts_at, end), ends_at=end)
        operator.record(sql, "moved the end of" if ends_at else "ended", f"event {event.name}")
        if ends_at is None:
            referee.settle(arena, event.id)
    return event


def grant_entry(operator: Operator, name: str, player_name: str) -> None:
    """Give an entrant another entry, or let a player in who has not entered."""
    with operator.arena.database.write() as sql:
        event = _unsettled(operator.arena, name)
        player = agents.named(sql, player_name, hidden_too=True)
        found = stored.entrant(sql, event.id, player_id=player.id)
        entrant = found or Entrant(event.id, player.id, None)
        stored.put_entrant(sql, entrant._replace(extra_entries=entrant.extra_entries + 1))
        operator.record(sql, "gave an entry to", f"{player.name} (player {player.id})", event.name)


def delete(operator: Operator, name: str) -> None:
    """Delete an event with its entries, their runs and its own invites."""
    with operator.arena.database.write() as sql:
        event = events.find(operator.arena, name)
        template = evaluations.get(sql, event.template_id)
        taken = [evaluation for _, evaluation in stored.entries(sql, event.id)]
        for evaluation in filter(None, (*taken, template)):
            players.delete(sql, evaluation.player_id)
        operator.record(sql, "deleted", f"event {event.name}")


def results(arena: Arena, name: str) -> list[Json]:
    """Return the board with what only the organiser may see: labels, and each map's score."""
    event = events.find(arena, name)
    placed = events.standings(arena, event)
    with arena.database.read() as sql:
        return [
            {"rank": row["rank"], "name": row["name"], "label": each.label}
            | row
            | {"eval_id": each.entry.id}
            | {e.label: _result(e) for e in evaluations.episodes(sql, each.entry.id)}
            for each, row in zip(placed, events.rows(event, placed), strict=True)
        ]


def _unsettled(arena: Arena, name: str) -> Event:
    """Return the event, or refuse once its answers are open."""
    event = events.find(arena, name)
    if event.settled:
        raise Refusal("event_ended", f"{event.name} has ended, and its answers are open.")
    return event


def _require_new(operator: Operator, name: str, written: str) -> None:
    with operator.arena.database.read() as sql:
        if not name:
            raise Refusal("invalid_name", f"An event cannot be called {quoted(written)}.")
        if stored.find(sql, name=name):
            raise Refusal("name_taken", f"There is already an event called {name}.")


def _result(episode: Episode) -> float | str | None:
    if episode.proven or episode.score is None:
        return episode.score
    return "solved" if episode.score else "not solved"
