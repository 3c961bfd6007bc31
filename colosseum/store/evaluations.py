"""Evaluations and their episodes. An episode is one Sokoban map, or one artillery run."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, NamedTuple

from colosseum.store import rows


class Evaluation(NamedTuple):
    id: int
    player_id: int
    name: str
    plan: str
    suite_hash: str
    prompt_version: int
    rules_version: int
    created_at: float
    published: bool


class Task(NamedTuple):
    label: str
    tier: int  # 0 where the suite has none.
    seed: str
    puzzle_id: int | None  # A pack's level. Other puzzles come from the tier and seed.


class Effort(NamedTuple):
    """What playing an episode took."""

    ending: str | None = None
    error: str | None = None  # The provider's failure.
    turns: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    transcript: str = "[]"


class Episode(NamedTuple):
    position: int
    label: str
    tier: int
    seed: str
    puzzle_id: int | None
    run_id: int | None
    score: float | None
    ending: str | None
    error: str | None
    turns: int
    input_tokens: int
    output_tokens: int
    seconds: float

    @property
    def task(self) -> Task:
        return Task(self.label, self.tier, self.seed, self.puzzle_id)


def _where(sql: Connection, condition: str, *parameters: object) -> list[Evaluation]:
    statement = f"SELECT {', '.join(Evaluation._fields)} FROM evaluations WHERE {condition}"
    return list(map(Evaluation._make, sql.execute(statement, parameters)))


def get(sql: Connection, evaluation_id: int) -> Evaluation | None:
    return next(iter(_where(sql, "id = ?", evaluation_id)), None)


def latest(sql: Connection, name: str) -> Evaluation | None:
    return next(iter(_where(sql, "name = ? COLLATE NOCASE ORDER BY id DESC LIMIT 1", name)), None)


def every(sql: Connection) -> list[Evaluation]:
    return _where(sql, "1 ORDER BY id")


def is_published(sql: Connection, player_id: int) -> bool:
    return bool(_where(sql, "player_id = ? AND published", player_id))


def set_published(sql: Connection, evaluation_id: int, published: bool) -> None:
    rows.update(sql, "evaluations", evaluation_id, published=published)


def add(sql: Connection, tasks: Iterable[Task], **values: Any) -> Evaluation:
    evaluation_id = rows.insert(sql, "evaluations", published=False, **values)
    for position, task in enumerate(tasks):
        where = {"evaluation_id": evaluation_id, "position": position}
        rows.insert(sql, "episodes", **where, **task._asdict(), **Effort()._asdict())
    return _where(sql, "id = ?", evaluation_id)[0]


def episodes(sql: Connection, evaluation_id: int) -> list[Episode]:
    statement = f"SELECT {', '.join(Episode._fields)} FROM episodes WHERE evaluation_id = ?"
    return list(map(Episode._make, sql.execute(f"{statement} ORDER BY position", (evaluation_id,))))


def transcripts(sql: Connection, evaluation_id: int) -> list[str]:
    statement = "SELECT transcript FROM episodes WHERE evaluation_id = ? ORDER BY position"
    return [text for (text,) in sql.execute(statement, (evaluation_id,))]


def record(
    sql: Connection,
    evaluation_id: int,
    position: int,
    run_id: int,
    score: float | None,
    effort: Effort,
) -> None:
    """The first score stands. Usage adds up, since a failed try was paid for too."""
    sql.execute(
        "UPDATE episodes SET run_id = ?, score = ?, ending = ?, error = ?, turns = turns + ?,"
        " input_tokens = input_tokens + ?, output_tokens = output_tokens + ?,"
        " seconds = seconds + ?, transcript = ?"
        " WHERE evaluation_id = ? AND position = ? AND score IS NULL",
        (run_id, score, *effort, evaluation_id, position),
    )
