"""Events and their entrants."""

from sqlite3 import Connection
from typing import Any

from sqlalchemy import bindparam, func, select

from colosseum.store import rows
from colosseum.store.models import Entrant as Entrant
from colosseum.store.models import Entry, Episode, Evaluation, Invite, Player
from colosseum.store.models import Event as Event
from colosseum.store.query import Query

_EVERY = Query(select(Event).order_by(Event.starts_at, Event.id))
_UNSETTLED = Query(select(Event).where(~Event.settled).order_by(Event.starts_at))
_IN_EVENT = Entry.event_id == bindparam("event_id")
_ENTRIES = Query(select(Entry, Evaluation).join(Evaluation).where(_IN_EVENT).order_by(Entry.id))
_LATEST = select(func.max(Entry.id)).where(_IN_EVENT).group_by(Entry.owner_id).correlate(None)
_BOARD = Query(
    select(Entry, Player, Invite.label)
    .select_from(Entry)
    .join(Player, Player.id == Entry.owner_id)
    .join(Entrant, (Entrant.event_id == Entry.event_id) & (Entrant.player_id == Player.id))
    .outerjoin(Invite, Invite.code_hash == Entrant.code_hash)
    .where(Entry.id.in_(_LATEST), Player.status == "active")
    .order_by(Entry.score.desc(), Entry.unproven_solved.desc(), Entry.seconds, Entry.id)
)
_SCORES = Query(
    select(Episode.evaluation_id, Episode.score, Episode.run_id)
    .where(Episode.evaluation_id.in_(_LATEST))
    .order_by(Episode.evaluation_id, Episode.position)
)


def find(sql: Connection, **equal: Any) -> Event | None:
    """Return the event with that `id` or `name`, or None."""
    return rows.find(sql, Event, **equal)


def add(sql: Connection, **values: Any) -> Event:
    """Store and return an event."""
    return rows.get(sql, Event, id=rows.insert(sql, Event, **values))


def update(sql: Connection, event: Event, **values: Any) -> Event:
    """Change an event's columns, and return the changed event."""
    rows.update(sql, Event, event.id, **values)
    return event._replace(**values)


def every(sql: Connection) -> list[Event]:
    """Return every event, in the order of their starts."""
    return _EVERY.all(sql)


def unsettled(sql: Connection) -> list[Event]:
    """Return the events whose answers are not yet open."""
    return _UNSETTLED.all(sql)


def entries(sql: Connection, event_id: int) -> list[tuple[Entry, Evaluation]]:
    """Return all of an event's entries, oldest first."""
    return _ENTRIES.all(sql, event_id=event_id)


def board(sql: Connection, event_id: int) -> list[tuple[Entry, Player, str | None]]:
    """Return each shown entrant's latest entry with their invite's label, the best first."""
    return _BOARD.all(sql, event_id=event_id)


def scores(sql: Connection, event_id: int) -> list[tuple[int, float | None, int | None]]:
    """Return the entry id, score and run id of each episode of the latest entries, in order."""
    return _SCORES.all(sql, event_id=event_id)


def entrant(sql: Connection, event_id: int, **equal: Any) -> Entrant | None:
    """Return the event's entrant with that `player_id` or `code_hash`, or None."""
    return rows.find(sql, Entrant, event_id=event_id, **equal)


def takes_code(sql: Connection, event_id: int, code_hash: bytes) -> bool:
    """Return whether the invite is good for this event, and no entrant came in by it."""
    invite = rows.find(sql, Invite, code_hash=code_hash)
    is_good = invite is not None and invite.event_id in (None, event_id)
    return is_good and entrant(sql, event_id, code_hash=code_hash) is None


def put_entrant(sql: Connection, entrant: Entrant) -> None:
    """Store an entrant, in place of what was known of them."""
    rows.replace(sql, Entrant, **entrant._asdict())
