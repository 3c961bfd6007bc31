"""Evaluations, their episodes and transcripts. An episode is one run of one puzzle."""

import json
from collections.abc import Iterable
from functools import cache
from sqlite3 import Connection
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy import bindparam, func, select

from colosseum.store import rows
from colosseum.store.base import Json
from colosseum.store.models import Episode as Episode
from colosseum.store.models import Evaluation as Evaluation
from colosseum.store.models import Message
from colosseum.store.models import Task as Task
from colosseum.store.query import Query


class Usage(NamedTuple):
    """What some turns took. The fields are columns of an episode."""

    turns: int = 0
    unreadable: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    seconds: float = 0.0
    cost: float | None = None


def get(sql: Connection, evaluation_id: int) -> Evaluation | None:
    """Return the evaluation with this id, or None."""
    return rows.find(sql, Evaluation, id=evaluation_id)


def of_player(sql: Connection, player_id: int) -> Evaluation | None:
    """Return the evaluation whose runs are stored under this player, or None."""
    return rows.find(sql, Evaluation, player_id=player_id)


_EVERY = Query(select(Evaluation).where(Evaluation.origin != "template").order_by(Evaluation.id))


def every(sql: Connection) -> list[Evaluation]:
    """Return every evaluation but events' templates, oldest first."""
    return _EVERY.all(sql)


_PUBLISHED = Query(
    select(Evaluation)
    .where(Evaluation.published, Evaluation.origin != "hosted")
    .order_by(Evaluation.id)
)


def published_by_operator(sql: Connection) -> list[Evaluation]:
    """Return the published evaluations but the hosted ones, oldest first."""
    return _PUBLISHED.all(sql)


def add(sql: Connection, **values: Any) -> Evaluation:
    """Store and return an unpublished evaluation."""
    return rows.get(sql, Evaluation, id=rows.insert(sql, Evaluation, published=False, **values))


def update(sql: Connection, evaluation: Evaluation, **values: Any) -> Evaluation:
    """Change an evaluation's columns, and return the changed evaluation."""
    rows.update(sql, Evaluation, evaluation.id, **values)
    return evaluation._replace(**values)


# One statement for all: with one each, a thread that holds the write lock would queue for the
# interpreter's again and again.
_LISTED = func.json_each(bindparam("tasks")).table_valued(sa.column("key", sa.Integer), "value")
_ADD_EPISODES = Query(
    sa.insert(Episode).from_select(
        ["evaluation_id", "position", *Task._fields, *Usage._fields],
        select(
            bindparam("evaluation_id"),
            _LISTED.c.key + bindparam("first"),
            *(func.json_extract(_LISTED.c.value, f"$[{n}]") for n in range(len(Task._fields))),
            *map(sa.literal, Usage()),
        ),
        include_defaults=False,
    )
)


def add_episodes(
    sql: Connection, evaluation_id: int, tasks: Iterable[Task], first: int = 0
) -> None:
    """Store an unplayed episode for each task, from position `first` on."""
    listed = json.dumps(list(tasks), ensure_ascii=False)
    _ADD_EPISODES.run(sql, evaluation_id=evaluation_id, first=first, tasks=listed)


_OF_EVALUATION = Episode.evaluation_id == bindparam("evaluation_id")
_EPISODES = Query(select(Episode).where(_OF_EVALUATION).order_by(Episode.position))
_UNSCORED = sa.update(Episode).where(
    _OF_EVALUATION, Episode.position == bindparam("position"), Episode.score.is_(None)
)


def episodes(sql: Connection, evaluation_id: int) -> list[Episode]:
    """Return an evaluation's episodes in order."""
    return _EPISODES.all(sql, evaluation_id=evaluation_id)


def episode(sql: Connection, evaluation_id: int, **equal: Any) -> Episode | None:
    """Return the evaluation's episode with that `position` or `run_id`, or None."""
    return rows.find(sql, Episode, evaluation_id=evaluation_id, **equal)


_FIRST_UNSCORED = Query(
    select(Episode.position).where(_OF_EVALUATION, Episode.score.is_(None)).limit(1)
)


def has_unscored(sql: Connection, evaluation_id: int) -> bool:
    """Return whether the evaluation has an episode with no score."""
    return _FIRST_UNSCORED.first(sql, evaluation_id=evaluation_id) is not None


_RESCORE = Query(
    sa.update(Episode)
    .where(_OF_EVALUATION, Episode.position == bindparam("position"))
    .values(score=bindparam("score"))
)


def rescore(sql: Connection, evaluation_id: int, position: int, score: float) -> None:
    """Replace an episode's score, as only the operator may."""
    _RESCORE.run(sql, evaluation_id=evaluation_id, position=position, score=score)


@cache
def _change(*names: str) -> Query[Any]:
    return Query(_UNSCORED.values({name: bindparam(name) for name in names}))


def update_episode(sql: Connection, evaluation_id: int, position: int, **values: Any) -> None:
    """Change an episode's columns, unless it has a score: the first score stands."""
    _change(*values).run(sql, evaluation_id=evaluation_id, position=position, **values)


_SUMS = {name: getattr(Episode, name) + bindparam(name) for name in Usage._fields}
_COST = func.coalesce(_SUMS["cost"], bindparam("cost"), Episode.cost)
_ADD_USAGE = Query(_UNSCORED.values(_SUMS | {"cost": _COST}))


def add_usage(sql: Connection, evaluation_id: int, position: int, usage: Usage) -> None:
    """Add to what an episode has taken."""
    _ADD_USAGE.run(sql, evaluation_id=evaluation_id, position=position, **usage._asdict())


_MESSAGES = Query(
    select(Message.data)
    .where(Message.evaluation_id == bindparam("evaluation_id"))
    .where(Message.position == bindparam("position"))
    .order_by(Message.id)
)


def transcript(sql: Connection, evaluation_id: int, position: int) -> list[Json]:
    """Return an episode's messages in order."""
    return _MESSAGES.all(sql, evaluation_id=evaluation_id, position=position)


def add_message(sql: Connection, evaluation_id: int, position: int, data: Json) -> None:
    """Add a message to the end of an episode's transcript."""
    rows.insert(sql, Message, evaluation_id=evaluation_id, position=position, data=data)
