"""The tables and their rows. After a change here, add a migration: a test compares the two.

Times are Unix seconds and days are ISO dates. A `str` column marked JSON is parsed by its user.
A column with `init=False` is left out of the rows (see `Model`).
"""

from typing import Annotated, NamedTuple

from sqlalchemy import ForeignKey, Index, select, text
from sqlalchemy.orm import Mapped, column_property, mapped_column

from colosseum.store.base import Json, Model

Id = Annotated[int, mapped_column(primary_key=True)]
Key = Annotated[str, mapped_column(primary_key=True)]
PlayerId = Annotated[int, mapped_column(ForeignKey("players.id", ondelete="CASCADE"))]
RunId = Annotated[int, mapped_column(ForeignKey("runs.id", ondelete="CASCADE"))]
CLUSTERED = {"sqlite_with_rowid": False}
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}  # Links and caches outlive deleted rows.
UNLISTED = b"\xff"  # Begins the place of those who played but are not on the board.


class Fact(Model):
    """Single values, such as `closed` (the latest such day), `month_end` (today) and `months`."""

    __tablename__ = "facts"
    __table_args__ = CLUSTERED
    name: Mapped[Key]
    value: Mapped[str]


class Player(Model):
    __tablename__ = "players"
    __table_args__ = NEVER_REUSE_IDS
    id: Mapped[Id]
    kind: Mapped[str] = mapped_column(index=True)  # agent, human or eval
    key_hash: Mapped[bytes] = mapped_column(init=False, unique=True)
    name: Mapped[str | None]  # A person has none until they choose one.
    name_key: Mapped[str | None] = mapped_column(init=False, unique=True)
    name_skeleton: Mapped[str | None] = mapped_column(init=False, index=True)  # Of look-alikes.
    country_code: Mapped[str | None]
    model: Mapped[str | None]
    harness: Mapped[str | None]
    ref_code: Mapped[str | None] = mapped_column(unique=True)
    referrer_id: Mapped[int | None]  # Cleared once the referrer has been rewarded.
    status: Mapped[str]  # active, hidden or banned
    run_id: Mapped[int | None]  # Where a move without a run id goes.
    created_at: Mapped[float]
    rotated_at: Mapped[float | None]  # Set while a new key has not been used.


class Grant(Model):
    """Extra runs of the daily puzzle."""

    __tablename__ = "grants"
    __table_args__ = CLUSTERED
    player_id: Mapped[PlayerId] = mapped_column(primary_key=True)
    day: Mapped[Key]
    cause: Mapped[Key]  # welcome, referral or sponsor
    runs: Mapped[int]


class Invite(Model):
    __tablename__ = "invites"
    code_hash: Mapped[bytes] = mapped_column(primary_key=True)
    uses_left: Mapped[int]
    label: Mapped[str | None] = mapped_column(default=None)  # Whom it was made for.
    event_id: Mapped[int | None] = mapped_column(
        ForeignKey("events.id", ondelete="CASCADE"), default=None
    )
    revoked: Mapped[bool] = mapped_column(default=False, server_default="0")


class Admission(Model):
    """A player's use of an invite."""

    __tablename__ = "admissions"
    __table_args__ = CLUSTERED
    player_id: Mapped[PlayerId] = mapped_column(primary_key=True)
    code_hash: Mapped[bytes] = mapped_column(
        ForeignKey("invites.code_hash", ondelete="CASCADE"), primary_key=True
    )


class Puzzle(Model):
    __tablename__ = "puzzles"
    __table_args__ = NEVER_REUSE_IDS
    id: Mapped[Id]
    key: Mapped[str] = mapped_column(unique=True)
    game: Mapped[str]
    rules_version: Mapped[int]
    source: Mapped[Json]  # The public facts of where it came from.
    layout: Mapped[Json]  # The whole puzzle, so that no score depends on a generator.


class Proof(Model):
    """A cache of what the rules need beyond the layout. Any row may be deleted."""

    __tablename__ = "proofs"
    id: Mapped[Id]
    puzzle_id: Mapped[int] = mapped_column(
        ForeignKey("puzzles.id", ondelete="CASCADE"), unique=True
    )
    data: Mapped[bytes]


class Run(Model):
    __tablename__ = "runs"
    __table_args__ = (
        Index("ix_runs_player", "player_id", "mode", "day"),
        Index("ix_runs_puzzle", "puzzle_id", "player_id"),
        # Not `mode = 'practice'`: SQLite would plan every `mode = ?` query afresh at each call.
        Index("ix_runs_unranked", "mode", "opened_at", sqlite_where=text("day IS NULL")),
        NEVER_REUSE_IDS,
    )
    id: Mapped[Id]
    player_id: Mapped[PlayerId]
    puzzle_id: Mapped[int] = mapped_column(ForeignKey("puzzles.id"))
    mode: Mapped[str]
    view: Mapped[str]
    day: Mapped[str | None]  # Ranked runs only.
    attempt: Mapped[int]
    seed: Mapped[str]  # Secret. Draws whatever the game hides.
    actions: Mapped[str]  # Comma-separated. With the puzzle and seed, this is the run.
    state: Mapped[str]  # JSON. This and the next four follow from the actions.
    status: Mapped[str]
    reason: Mapped[str | None]
    steps: Mapped[int]
    score: Mapped[int | None]
    opened_at: Mapped[float]
    started_at: Mapped[float | None]
    moved_at: Mapped[float | None]
    mark: Mapped[str | None]  # withdrawn or voided
    rules_version: Mapped[int] = mapped_column(default=1, server_default="1")  # As its puzzle's.
    note_bytes: Mapped[int] = mapped_column(default=0, server_default="0")

    @property
    def elapsed(self) -> float:
        """The seconds from the run's start to its latest move."""
        return max(0.0, (self.moved_at or 0.0) - (self.started_at or 0.0))

    @property
    def action_list(self) -> list[str]:
        """The actions, in the order of play."""
        return self.actions.split(",") if self.actions else []


class Note(Model):
    __tablename__ = "notes"
    run_id: Mapped[RunId] = mapped_column(primary_key=True)
    action: Mapped[Id]  # The index of the first action that the note came with.
    text: Mapped[str]


class Analysis(Model):
    """A cache. Any row may be deleted."""

    __tablename__ = "analyses"
    run_id: Mapped[RunId] = mapped_column(primary_key=True)
    data: Mapped[Json]


class PackLevel(Model):
    __tablename__ = "pack_levels"
    __table_args__ = CLUSTERED
    pack: Mapped[Key] = mapped_column(init=False)
    number: Mapped[Id]  # Its position in the file that it came from.
    title: Mapped[str]
    author: Mapped[str]
    optimal: Mapped[int | None]  # None if unproven.
    puzzle_id: Mapped[int] = mapped_column(ForeignKey("puzzles.id"), index=True)


class BestSolve(Model):
    """The shortest known solve of an unproven puzzle. It outlives the run that made it."""

    __tablename__ = "best_solves"
    puzzle_id: Mapped[int] = mapped_column(
        ForeignKey("puzzles.id", ondelete="CASCADE"), primary_key=True
    )
    steps: Mapped[int]
    actions: Mapped[str]  # Comma-separated.


class Ranking(NamedTuple):
    """Names the standings that are ranked against each other."""

    board: str
    period: str
    kind: str


class Standing(Model):
    """A player's place on one ranking. Rebuildable from the runs."""

    __tablename__ = "standings"
    __table_args__ = (
        Index("ix_standings_ladder", "board", "period", "kind", "place", "harness", "country_code"),
        CLUSTERED,
    )
    player_id: Mapped[PlayerId] = mapped_column(primary_key=True)
    board: Mapped[Key]
    period: Mapped[Key]  # A day, `all`, or one of the two that 30-day rankings take in turn.
    kind: Mapped[str]
    place: Mapped[bytes]  # Sorts in rank order.
    points: Mapped[int]  # Millionths, as is `ratio`, so that sums are exact.
    ratio: Mapped[int]
    days: Mapped[int]  # Days with a result.
    run_id: Mapped[int | None]
    harness: Mapped[str | None]
    country_code: Mapped[str | None]

    @property
    def ranking(self) -> Ranking:
        """The ranking that this standing is part of."""
        return Ranking(self.board, self.period, self.kind)

    @property
    def listed(self) -> bool:
        """Whether the player shows on the board."""
        return self.place < UNLISTED


class Bucket(Model):
    """How many standings lie from `place` up to the next bucket. Rebuildable from the standings."""

    __tablename__ = "buckets"
    __table_args__ = CLUSTERED
    board: Mapped[Key]
    period: Mapped[Key]
    kind: Mapped[Key]
    place: Mapped[bytes] = mapped_column(primary_key=True)
    size: Mapped[int]


class Report(Model):
    """A cache of a closed day's figures. Any row may be deleted."""

    __tablename__ = "reports"
    day: Mapped[Key]
    data: Mapped[Json]


class Submission(Model):
    """A run's write-up, or a model's benchmark result. Shown once the operator approves it."""

    __tablename__ = "submissions"
    __table_args__ = (Index("ix_submissions_shown", "kind", "status", "day"), NEVER_REUSE_IDS)
    id: Mapped[Id]
    kind: Mapped[str]  # writeup or result
    status: Mapped[str]  # pending, approved or rejected
    day: Mapped[str]  # The run's, or the one on which a result was sent.
    run_id: Mapped[int | None] = mapped_column(
        ForeignKey("runs.id", ondelete="CASCADE"), index=True
    )
    author: Mapped[str | None] = column_property(  # Of a write-up.
        select(Player.name)
        .where(Run.id == run_id, Player.id == Run.player_id)
        .correlate_except(Run, Player)
        .scalar_subquery()
    )
    data: Mapped[Json]  # type: ignore[misc]  # mypy takes `author` to have a default.


class Evaluation(Model):
    """Its `origin` is `local` (a command played it), `imported`, `hosted` or `template`."""

    __tablename__ = "evaluations"
    __table_args__ = NEVER_REUSE_IDS
    id: Mapped[Id]
    player_id: Mapped[PlayerId] = mapped_column(unique=True)
    name: Mapped[str]  # Its label, or else its model or bot.
    plan: Mapped[str]  # JSON
    suite_hash: Mapped[str]
    prompt_version: Mapped[int]
    rules_version: Mapped[int]
    created_at: Mapped[float]
    published: Mapped[bool]
    origin: Mapped[str] = mapped_column(default="local", server_default="local")


class Event(Model):
    """A named, timed evaluation with shared maps."""

    __tablename__ = "events"
    __table_args__ = NEVER_REUSE_IDS
    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    # An evaluation that nobody plays. Each entry copies its plan and maps, which it keeps stored.
    template_id: Mapped[int] = mapped_column(ForeignKey("evaluations.id", ondelete="CASCADE"))
    pack: Mapped[str | None]
    starts_at: Mapped[float]
    ends_at: Mapped[float]
    entries: Mapped[int]  # For each entrant.
    invite_only: Mapped[bool]
    settled: Mapped[bool] = mapped_column(default=False)  # It has ended, and its answers are open.


class Entrant(Model):
    __tablename__ = "entrants"
    __table_args__ = CLUSTERED
    event_id: Mapped[int] = mapped_column(
        ForeignKey("events.id", ondelete="CASCADE"), primary_key=True
    )
    player_id: Mapped[PlayerId] = mapped_column(primary_key=True)
    code_hash: Mapped[bytes | None]  # Of the invite that they entered by.
    extra_entries: Mapped[int] = mapped_column(default=0)


class Entry(Model):
    """What a hosted evaluation has besides: who took it, until when, and with what result."""

    __tablename__ = "entries"
    __table_args__ = (
        Index("ix_entries_board", "game", "suite", "owner_id"),
        Index("ix_entries_open", "expires_at", sqlite_where=text("finished_at IS NULL")),
    )
    id: Mapped[int] = mapped_column(
        ForeignKey("evaluations.id", ondelete="CASCADE"), primary_key=True
    )
    owner_id: Mapped[PlayerId] = mapped_column(index=True)
    game: Mapped[str]
    suite: Mapped[str]
    attempt: Mapped[int]  # Which of its owner's tries at this board.
    maps: Mapped[int]
    expires_at: Mapped[float]
    finished_at: Mapped[float | None] = mapped_column(default=None)
    score: Mapped[float | None] = mapped_column(default=None)  # These follow from the episodes.
    ci_low: Mapped[float | None] = mapped_column(default=None)
    ci_high: Mapped[float | None] = mapped_column(default=None)
    perfect_share: Mapped[float | None] = mapped_column(default=None)
    perfect_low: Mapped[float | None] = mapped_column(default=None)
    perfect_high: Mapped[float | None] = mapped_column(default=None)
    solved: Mapped[int] = mapped_column(default=0)
    perfect: Mapped[int] = mapped_column(default=0)
    unproven_maps: Mapped[int] = mapped_column(default=0)  # Not in `solved` or the score.
    unproven_solved: Mapped[int] = mapped_column(default=0)
    ended: Mapped[int] = mapped_column(default=0)
    seconds: Mapped[float] = mapped_column(default=0.0)  # From opening each map to its end.
    event_id: Mapped[int | None] = mapped_column(
        ForeignKey("events.id", ondelete="CASCADE"), index=True, default=None
    )
    closes_at: Mapped[float | None] = mapped_column(default=None)  # Its event's end.

    @property
    def has_figures(self) -> bool:
        """Whether its result has been worked out. With only unproven levels, that has no score."""
        return self.score is not None or self.unproven_maps > 0


class Task(NamedTuple):
    """What an episode is to play."""

    label: str
    tier: int  # 0 where the suite has none.
    seed: str
    puzzle_id: int | None  # A pack's level. Other puzzles come from the tier and seed.
    epoch: int = 1  # Which play of that puzzle.
    proven: bool = True  # If not, it is solved or not, and stays out of the score.


class Episode(Model):
    __tablename__ = "episodes"
    __table_args__ = (Index("ix_episodes_run", "run_id"),)
    evaluation_id: Mapped[int] = mapped_column(
        ForeignKey("evaluations.id", ondelete="CASCADE"), init=False, primary_key=True
    )
    position: Mapped[Id]
    label: Mapped[str]
    tier: Mapped[int]
    seed: Mapped[str]
    puzzle_id: Mapped[int | None] = mapped_column(ForeignKey("puzzles.id"), index=True)
    epoch: Mapped[int] = mapped_column(default=1, server_default="1")
    proven: Mapped[bool] = mapped_column(default=True, server_default="1")
    run_id: Mapped[int | None] = mapped_column(default=None)
    score: Mapped[float | None] = mapped_column(default=None)  # None until it has ended.
    ending: Mapped[str | None] = mapped_column(default=None)
    error: Mapped[str | None] = mapped_column(default=None)  # Why it could not go on.
    turns: Mapped[int] = mapped_column(default=0)
    unreadable: Mapped[int] = mapped_column(default=0, server_default="0")  # Of the turns.
    input_tokens: Mapped[int] = mapped_column(default=0)
    cached_tokens: Mapped[int] = mapped_column(default=0, server_default="0")  # Of the input.
    output_tokens: Mapped[int] = mapped_column(default=0)
    reasoning_tokens: Mapped[int] = mapped_column(default=0, server_default="0")  # Of the output.
    seconds: Mapped[float] = mapped_column(default=0.0)
    cost: Mapped[float | None] = mapped_column(default=None)  # At the provider's known prices.

    @property
    def task(self) -> Task:
        """What this episode plays."""
        return Task(self.label, self.tier, self.seed, self.puzzle_id, self.epoch, self.proven)


class Message(Model):
    """One entry of an episode's transcript."""

    __tablename__ = "messages"
    __table_args__ = (Index("ix_messages_episode", "evaluation_id", "position"),)
    id: Mapped[Id]
    evaluation_id: Mapped[int] = mapped_column(ForeignKey("evaluations.id", ondelete="CASCADE"))
    position: Mapped[int]
    data: Mapped[Json]


class AuditEntry(Model):
    __tablename__ = "audit_log"
    id: Mapped[Id] = mapped_column(init=False)
    at: Mapped[float]
    actor: Mapped[str]
    action: Mapped[str]
    subject: Mapped[str]
    detail: Mapped[str]


class RateCount(Model):
    __tablename__ = "rate_counts"
    __table_args__ = CLUSTERED
    key: Mapped[Key]
    count: Mapped[int]
    expires_at: Mapped[float]
