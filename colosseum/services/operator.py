"""What an operator can do. Each act is one transaction, with its line in the audit log."""

from dataclasses import dataclass
from sqlite3 import Connection

from colosseum.errors import Refusal
from colosseum.services.arena import Arena
from colosseum.store import audit, evaluations, submissions
from colosseum.store.submissions import Submission


@dataclass(frozen=True)
class Operator:
    arena: Arena
    actor: str
    reason: str = ""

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
            self._record(sql, status, f"submission {submission_id}")

    def set_published(self, evaluation_id: int, published: bool) -> None:
        with self.arena.database.write() as sql:
            evaluations.set_published(sql, evaluation_id, published)
            self._record(
                sql, "published" if published else "unlisted", f"evaluation {evaluation_id}"
            )

    def _record(self, sql: Connection, action: str, subject: str, detail: str = "") -> None:
        detail = "; ".join(filter(None, (detail, self.reason)))
        audit.add(sql, audit.Entry(self.arena.clock(), self.actor, action, subject, detail))
