"""Evaluations and their episodes. An episode is one run of one puzzle."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select, update

from colosseum.store import rows
from colosseum.store.models import Episode as Episode
from colosseum.store.models import Evaluation as Evaluation
from colosseum.store.models import Task as Task
from colosseum.store.query import Query


class Effort(NamedTuple):
    """What playing an episode took."""

    ending: str | None = None
    error: str | None = None  # The provider's failure.
    turns: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    transcript: str = "[]"


def get(sql: Connection, evaluation_id: int) -> Evaluation | None:
    """Return the evaluation with this id, or None."""
    return rows.find(sql, Evaluation, id=evaluation_id)


_LATEST = Query(
    select(Evaluation)
    .where(Evaluation.name.collate("NOCASE") == bindparam("name"))
    .order_by(Evaluation.id.desc())
    .limit(1)
)


def latest(sql: Connection, name: str) -> Evaluation | None:
    """Return the newest evaluation of a model or bot, whatever the case of its name."""
    return _LATEST.first(sql, name=name)


_EVERY = Query(select(Evaluation).order_by(Evaluation.id))


def every(sql: Connection) -> list[Evaluation]:
    """Return every evaluation, oldest first."""
    return _EVERY.all(sql)


def is_published(sql: Connection, player_id: int) -> bool:
    """Return whether this is the player of a published evaluation."""
    return rows.find(sql, Evaluation, player_id=player_id, published=True) is not None


def set_published(sql: Connection, evaluation_id: int, published: bool) -> None:
    """Publish an evaluation, or take it down."""
    rows.update(sql, Evaluation, evaluation_id, published=published)


def add(sql: Connection, tasks: Iterable[Task], **values: Any) -> Evaluation:
    """Store and return an unpublished evaluation, with an unplayed episode for each task."""
    evaluation_id = rows.insert(sql, Evaluation, published=False, **values)
    for position, task in enumerate(tasks):
        where = {"evaluation_id": evaluation_id, "position": position}
        rows.insert(sql, Episode, **where, **task._asdict(), **Effort()._asdict())
    return rows.get(sql, Evaluation, id=evaluation_id)


_OF_EVALUATION = Episode.evaluation_id == bindparam("evaluation_id")
_EPISODES = Query(select(Episode).where(_OF_EVALUATION).order_by(Episode.position))
_TRANSCRIPTS = Query(select(Episode.transcript).where(_OF_EVALUATION).order_by(Episode.position))


def episodes(sql: Connection, evaluation_id: int) -> list[Episode]:
    """Return an evaluation's episodes in order, without their transcripts."""
    return _EPISODES.all(sql, evaluation_id=evaluation_id)


def transcripts(sql: Connection, evaluation_id: int) -> list[str]:
    """Return each episode's transcript as JSON text, in order."""
    return _TRANSCRIPTS.all(sql, evaluation_id=evaluation_id)


_RECORD = Query(
    update(Episode)
    .where(_OF_EVALUATION, Episode.position == bindparam("position"), Episode.score.is_(None))
    .values(
        run_id=bindparam("run_id"),
        score=bindparam("score"),
        ending=bindparam("ending"),
        error=bindparam("error"),
        turns=Episode.turns + bindparam("turns"),
        input_tokens=Episode.input_tokens + bindparam("input_tokens"),
        output_tokens=Episode.output_tokens + bindparam("output_tokens"),
        seconds=Episode.seconds + bindparam("seconds"),
        transcript=bindparam("transcript"),
    )
)


def record(
    sql: Connection,
    evaluation_id: int,
    position: int,
    run_id: int,
    score: float | None,
    effort: Effort,
) -> None:
    """Store how an episode went, unless it has a score. Usage adds up: failed tries cost too."""
    where = {"evaluation_id": evaluation_id, "position": position}
    _RECORD.run(sql, **where, run_id=run_id, score=score, **effort._asdict())
