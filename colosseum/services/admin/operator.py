"""What an operator can do. Each act is one transaction, with its line in the audit log."""

from dataclasses import dataclass
from sqlite3 import Connection

from colosseum.clock import add_days
from colosseum.errors import Refusal
from colosseum.services import days
from colosseum.services.accounts import agents, keys, names
from colosseum.services.arena import Arena
from colosseum.services.evaluations import referee
from colosseum.services.ranking import rolling, standings
from colosseum.store import audit, entries, evaluations, players, runs, submissions
from colosseum.store.evaluations import Evaluation
from colosseum.store.players import Player
from colosseum.store.submissions import Submission

MOST_SPONSORED_RUNS = 100


@dataclass(frozen=True)
class Operator:
    arena: Arena
    actor: str
    reason: str = ""

    def set_status(self, name: str, status: str) -> None:
        """Make a player `active`, `hidden` (they play on unseen) or `banned`."""
        with self.arena.database.write() as sql:
            player = self._player(sql, name, f"made {status}")
            for player_id in _with_evaluations(sql, player):
                players.update(sql, player_id, status=status)
            standings.update_all(sql, player._replace(status=status))

    def rename(self, name: str, written: str) -> None:
        new_name = names.valid_name(written)
        with self.arena.database.write() as sql:
            player = self._player(sql, name, "renamed", f"to {new_name}")
            site_name, advice = self.arena.settings.site_name, "Rename its holder first."
            names.require_free(sql, new_name, site_name, advice, owner=player.id)
            players.update(sql, player.id, **names.columns(new_name))

    def delete(self, name: str) -> None:
        with self.arena.database.write() as sql:
            player = self._player(sql, name, "deleted")
            standings.update_all(sql, player._replace(status="deleted"))
            for player_id in _with_evaluations(sql, player):
                players.delete(sql, player_id)

    def reset_key(self, name: str) -> str:
        with self.arena.database.write() as sql:
            return keys.replace(sql, self._player(sql, name, "reset the key of"))

    def grant(self, name: str, count: int, day_count: int) -> None:
        today = days.calendar(self.arena).today
        with self.arena.database.write() as sql:
            player = self._player(sql, name, "granted runs to", f"{count} a day for {day_count}")
            for day in (add_days(today, offset) for offset in range(day_count)):
                players.grant(sql, player.id, day, "sponsor", count, MOST_SPONSORED_RUNS)

    def void(self, run_id: int, voided: bool) -> None:
        with self.arena.database.write() as sql:
            run = runs.get(sql, run_id)
            if run and run.mark != (None if voided else "voided"):
                raise Refusal("wrong_mark", f"Run {run_id} is {run.mark or 'not voided'}.")
            if run and run.day:
                standings.mark(sql, run, "voided" if voided else None)
            elif not (run and referee.set_voided(self.arena, sql, run, voided)):
                raise Refusal("unknown_run", f"There is no ranked run {run_id}.", 404)
            self.record(sql, "voided" if voided else "reinstated", f"run {run_id}")

    def reset_date(self) -> str:
        """Return the arena to the clock's date, and return that."""
        with self.arena.database.write() as sql:
            today = days.believe_clock(self.arena).today
            self.record(sql, "reset the date to", today)
        rolling.finish(self.arena, today)
        return today

    def submission(self, submission_id: int) -> Submission:
        with self.arena.database.read() as sql:
            found = submissions.get(sql, submission_id)
        if found is None:
            message = f"There is no submission {submission_id}. Its author may have sent a new one."
            raise Refusal("unknown_submission", message, 404)
        return found

    def review(self, submission_id: int, status: str) -> None:
        with self.arena.database.write() as sql:
            submissions.set_status(sql, self.submission(submission_id).id, status)
            self.record(sql, status, f"submission {submission_id}")

    def set_published(self, evaluation: Evaluation, published: bool) -> None:
        with self.arena.database.write() as sql:
            evaluations.update(sql, evaluation, published=published)
            action = "published" if published else "unlisted"
            self.record(sql, action, f"evaluation {evaluation.id}")

    def _player(self, sql: Connection, name: str, action: str, detail: str = "") -> Player:
        """Find the player, and record what is being done to them."""
        player = agents.named(sql, name, hidden_too=True)
        self.record(sql, action, f"{player.name} (player {player.id})", detail)
        return player

    def record(self, sql: Connection, action: str, subject: str, detail: str = "") -> None:
        detail = "; ".join(filter(None, (detail, self.reason)))
        audit.add(sql, audit.Entry(self.arena.clock(), self.actor, action, subject, detail))


def _with_evaluations(sql: Connection, player: Player) -> list[int]:
    """Return the player's id, after those under which their evaluations' runs are stored."""
    return [*(each.player_id for _, each in entries.of_owner(sql, player.id)), player.id]
