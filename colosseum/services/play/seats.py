"""A person's entry in an event. Each step may be asked for twice, and happens once."""

from dataclasses import replace
from typing import NamedTuple

from colosseum.games.registry import MODES
from colosseum.services.accounts import keys, people
from colosseum.services.arena import Caller
from colosseum.services.evaluations import events, referee, results
from colosseum.services.evaluations.results import Results
from colosseum.services.play import attempts
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.store import evaluations, invites
from colosseum.store import events as stored_events
from colosseum.store.entries import Entry
from colosseum.store.events import Event


class Seat(NamedTuple):
    """A person's latest entry."""

    event: Event
    entry: Entry
    report: Results
    caller: Caller  # With the entry's key, which plays its maps.
    entries_left: int
    number: int  # Of the last map opened, or 0.
    play: Play | None  # On that map.

    @property
    def is_over(self) -> bool:
        has_ended = events.status_of(self.caller.arena, self.event) == "ended"
        return has_ended or self.entry.finished_at is not None

    def showing(self, run_id: int) -> Play | None:
        """Return that run, unless the entry has ended or gone on to another."""
        return self.play if self.play and self.play.run.id == run_id and not self.is_over else None


class Application(NamedTuple):
    name: str  # For someone who has none.
    invite: str | None
    attempt: int  # Which of their entries this is to be.


def find(caller: Caller, event: Event) -> Seat | None:
    """Return the person's latest entry, if they have one. This opens no map."""
    arena = caller.arena
    with arena.database.read() as sql:
        if keys.holder(sql, caller) is None:
            return None
        person = keys.authenticate(sql, caller)
        if not (own := events.own_entries(sql, event, person)):
            return None
        evaluation = evaluations.get(sql, own[-1].id)
        entrant = stored_events.entrant(sql, event.id, player_id=person.id)
    assert evaluation and entrant
    report = results.of(arena, evaluation)
    seated = replace(caller, key=referee.key_of(arena, evaluation))
    opened = [(each.position + 1, each.run_id) for each in report.episodes if each.run_id]
    number, run_id = opened[-1] if opened else (0, None)
    play = plays.get_own(seated, report.plan.game, run_id) if run_id else None
    left = event.entries + entrant.extra_entries - len(own)
    return Seat(event, own[-1], report, seated, left, number, play)


def needs_invite(caller: Caller, event: Event) -> bool:
    """Say whether the arena or the event will ask this person for a code."""
    with caller.arena.database.read() as sql:
        if (person := keys.holder(sql, caller)) is None:
            return event.invite_only or caller.arena.settings.registration == "invite"
        is_entrant = stored_events.entrant(sql, event.id, player_id=person.id) is not None
        is_invited = any(i.event_id in (None, event.id) for i in invites.held_by(sql, person.id))
    return event.invite_only and not (is_entrant or is_invited)


def enter(caller: Caller, event: Event, form: Application) -> None:
    """Store the person, their name and their entry, as far as each is missing; or none of them.

    A newcomer's `caller.key` must come from `people.newcomers_code`.
    """
    with caller.arena.database.write() as sql:
        if keys.holder(sql, caller) is None:
            people.join(caller, form.invite, caller.key)
        person = keys.authenticate(sql, caller)
        if person.name is None:
            people.choose_name(caller, form.name, None)
        if form.attempt == len(events.own_entries(sql, event, person)) + 1:
            events.enter(caller, event.name, form.invite)


def open_map(seat: Seat, number: int) -> None:
    """Open that map and start its clock, if it is the next and none is being played."""
    if number == seat.number + 1 and not seat.is_over and (not seat.play or seat.play.finished):
        mode = next(each for each in MODES.values() if each.game == seat.entry.game)
        attempts.current_or_new(seat.caller, mode, map_number=number)


def give_up(seat: Seat, number: int) -> None:
    """End that map with what it has scored, if it is the one being played."""
    if seat.play and number == seat.number and not seat.is_over:
        referee.give_up(seat.caller.arena, seat.entry.id, number - 1)
