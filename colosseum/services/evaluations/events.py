"""Events as their entrants meet them: entering one, and its board."""

from sqlite3 import Connection
from typing import NamedTuple

from colosseum.clock import local_time
from colosseum.errors import Refusal, quoted
from colosseum.games.protocol import Json
from colosseum.phrases import phrase, sentences
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations import boards, referee, results, starting
from colosseum.services.evaluations.results import INTERVAL, Results
from colosseum.store import entries, evaluations, events, invites
from colosseum.store.entries import Entry
from colosseum.store.evaluations import Evaluation
from colosseum.store.events import Entrant, Event
from colosseum.store.players import Player
from colosseum.text import slug


class Placed(NamedTuple):
    rank: int
    entry: Entry
    player: Player
    label: str | None  # Of their invite. Only the organiser sees it.


def find(arena: Arena, name: str) -> Event:
    """Return the event of that name, settled if it has ended; or refuse."""
    referee.finish_overdue(arena)
    with arena.database.read() as sql:
        event = events.find(sql, name=slug(name))
    if event is None:
        message = phrase("There is no event %(name)s. Check its name.", name=quoted(name))
        raise Refusal("unknown_event", message, 404)
    return event


def current(arena: Arena) -> list[Event]:
    """Return the events that are open or upcoming, in the order of their starts."""
    with arena.database.read() as sql:
        return [event for event in events.unsettled(sql) if status_of(arena, event) != "ended"]


def status_of(arena: Arena, event: Event) -> str:
    now = arena.clock()
    if event.settled or now >= event.ends_at:
        return "ended"
    return "open" if now >= event.starts_at else "upcoming"


def template_of(arena: Arena, event: Event) -> Results:
    """Return the event's plan and maps, which are secret until it is settled."""
    with arena.database.read() as sql:
        template = evaluations.get(sql, event.template_id)
    assert template is not None
    return results.of(arena, template)


def enter(caller: Caller, name: str, invite: str | None, label: str | None = None) -> Results:
    """Start the caller's next entry, which replaces any earlier one on the board; or refuse."""
    arena, found = caller.arena, find(caller.arena, name)
    template = template_of(arena, found)
    plan, unplayed = template.plan.model_copy(update={"label": label}), template.entry_figures()
    tasks = [episode.task for episode in template.episodes]

    def start(sql: Connection) -> Evaluation:
        """Store the entry. As it shares a commit, it may refuse only before its first change."""
        player = keys.authenticate(sql, caller)
        event = events.find(sql, id=found.id) or found  # Its end may just have been moved.
        _require_open(arena, event)
        entrant = events.entrant(sql, event.id, player_id=player.id) or _admit(
            sql, event, player, invite
        )
        earlier = own_entries(sql, event, player)
        if len(earlier) >= event.entries + entrant.extra_entries:
            raise _none_left(arena, sql, event, earlier[-1])
        for entry in earlier:
            referee.finish(arena, entry.id)
        # With figures, it is on the board from the start.
        return starting.enter(arena, sql, player, plan, tasks, len(earlier) + 1, event, **unplayed)

    return results.of(arena, arena.group_commit.run(start))


def own_entries(sql: Connection, event: Event, player: Player) -> list[Entry]:
    """Return the player's entries in the event, oldest first."""
    return [entry for entry, _ in entries.of_owner(sql, player.id) if entry.event_id == event.id]


def standings(arena: Arena, event: Event) -> list[Placed]:
    """Rank each entrant's latest entry by score, then unproven levels solved, then less time."""
    with arena.database.read() as sql:
        found = events.board(sql, event.id)
    first_with: dict[object, int] = {}
    return [
        Placed(first_with.setdefault((e.score, e.unproven_solved, e.seconds), number), e, who, tag)
        for number, (e, who, tag) in enumerate(found, 1)
    ]


def rows(
    event: Event, placed: list[Placed], kind: str | None = None, harness: str | None = None
) -> list[Json]:
    """Return the board as anyone may see it. A filter leaves the ranks as they are."""
    everyone = [each.entry for each in placed]
    return [
        _row(each) | (_after_the_end(each.entry, everyone) if event.settled else {})
        for each in placed
        if kind in (None, each.player.kind) and harness in (None, each.player.harness)
    ]


def _row(placed: Placed) -> Json:
    figures: tuple[str, ...] = (*INTERVAL, "solved", "perfect", "ended", "maps", "seconds")
    figures += ("unproven_maps", "unproven_solved")
    return {
        "rank": placed.rank,
        **{key: getattr(placed.player, key) for key in ("name", "kind", "model", "harness")},
        **{key: getattr(placed.entry, key) for key in figures},
        "tries": placed.entry.attempt,
    }


def _after_the_end(entry: Entry, everyone: list[Entry]) -> Json:
    low, high = (None, None) if entry.score is None else boards.rank_range(entry, everyone)
    return {"rank_low": low, "rank_high": high, "eval_id": entry.id}


def _require_open(arena: Arena, event: Event) -> None:
    if (status := status_of(arena, event)) == "open":
        return
    start, end = (local_time(t, arena.settings.timezone) for t in (event.starts_at, event.ends_at))
    if status == "upcoming":
        message = phrase("The event %(name)s starts at %(time)s.", name=event.name, time=start)
    else:
        message = phrase("The event %(name)s ended at %(time)s.", name=event.name, time=end)
    raise Refusal("event_not_open", message, 403)


def _admit(sql: Connection, event: Event, player: Player, invite: str | None) -> Entrant:
    """Make the player an entrant, by an invite that no other entrant has used if they hold one."""
    if player.name is None:
        raise Refusal("invalid_name", phrase("Choose a name before you enter."))
    held = [each.code_hash for each in invites.held_by(sql, player.id)]
    sent = keys.invite_digest(invite)
    is_new = invite and sent not in held and events.takes_code(sql, event.id, sent)
    if is_new and invites.use(sql, sent, player.id):
        held.insert(0, sent)
    free = (code for code in held if events.takes_code(sql, event.id, code))
    entrant = Entrant(event.id, player.id, next(free, None))
    if event.invite_only and entrant.code_hash is None:
        cause = (
            phrase("That invite is unknown, used or for another event.")
            if invite
            else phrase("This event is invite-only.")
        )
        advice = phrase("Ask its organiser for an invite code.")
        raise Refusal("invalid_invite", sentences(cause, advice), 403)
    events.put_entrant(sql, entrant)
    return entrant


def _none_left(arena: Arena, sql: Connection, event: Event, last: Entry) -> Refusal:
    """Return the refusal, with an open entry's key in case the reply that gave it was lost."""
    message = phrase("You have used all your entries in %(event)s.", event=event.name)
    if last.finished_at or (evaluation := evaluations.get(sql, last.id)) is None:
        return Refusal("no_attempts_left", message, 402)
    key = referee.key_of(arena, evaluation)
    advice = phrase("The last is still open: play on with eval_key %(key)s", key=key)
    return Refusal(
        "no_attempts_left", sentences(message, advice), 402, eval_id=last.id, eval_key=key
    )
