"""The second schema."""

from typing import Any

import disarm
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _players()
    _runs()
    _submissions()
    _puzzle_keys()
    _evaluations()
    _unproven_levels()
    _events()
    _entries()
    op.rename_table("rungs", "buckets")


def _players() -> None:
    op.add_column("players", sa.Column("name_skeleton", sa.String()))
    op.add_column("players", sa.Column("rotated_at", sa.Double()))
    op.create_index("ix_players_name_skeleton", "players", ["name_skeleton"])
    sql = op.get_bind().exec_driver_sql
    for player_id, name in sql("SELECT id, name FROM players WHERE name IS NOT NULL").all():
        skeleton = disarm.skeleton_key(name, digit_policy="tr39")
        sql("UPDATE players SET name_skeleton = ? WHERE id = ?", (skeleton, player_id))


def _runs() -> None:
    op.add_column(
        "runs", sa.Column("rules_version", sa.Integer(), nullable=False, server_default="1")
    )
    op.add_column("runs", sa.Column("note_bytes", sa.Integer(), nullable=False, server_default="0"))
    op.execute(
        "UPDATE runs SET note_bytes = (SELECT sum(length(CAST(text AS BLOB))) FROM notes"
        " WHERE run_id = runs.id) WHERE id IN (SELECT run_id FROM notes)"
    )


def _submissions() -> None:
    """Let a run have a pending write-up beside its approved one."""
    sql = op.get_bind().exec_driver_sql
    last_id = sql("SELECT seq FROM sqlite_sequence WHERE name = 'submissions'").scalar()
    with op.batch_alter_table(
        "submissions",
        naming_convention={"uq": "uq_%(column_0_name)s"},
        table_kwargs={"sqlite_autoincrement": True},
    ) as table:
        table.drop_constraint("uq_run_id")
        table.create_index("ix_submissions_run_id", ["run_id"])
    # The copy forgets the ids of deleted rows, and an id must never be used twice.
    sql("DELETE FROM sqlite_sequence WHERE name = 'submissions'")
    sql("INSERT INTO sqlite_sequence VALUES ('submissions', ?)", (last_id or 0,))


def _puzzle_keys() -> None:
    """Name the game and its version in the key of each puzzle that a seed gave."""
    op.execute(
        "UPDATE puzzles SET key = 'practice/sokoban-1/' || substr(key, 17)"
        " WHERE key GLOB 'practice/ladder/*'"
    )
    op.execute(
        "UPDATE puzzles SET key = 'practice/artillery-1/0/' || substr(key, 1, length(key) - 10)"
        " WHERE key GLOB 'eval/*/artillery'"
    )


def _evaluations() -> None:
    """Count more of what a turn takes, and give each message of a transcript a row."""
    op.add_column(
        "evaluations", sa.Column("origin", sa.String(), nullable=False, server_default="local")
    )
    for name, default in {
        "epoch": "1",
        "unreadable": "0",
        "cached_tokens": "0",
        "reasoning_tokens": "0",
    }.items():
        op.add_column(
            "episodes", sa.Column(name, sa.Integer(), nullable=False, server_default=default)
        )
    op.add_column("episodes", sa.Column("cost", sa.Double()))
    op.create_index("ix_episodes_run", "episodes", ["run_id"])
    op.create_table(
        "messages",
        sa.Column("id", sa.Integer(), primary_key=True),
        _reference("evaluation_id", "evaluations"),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("data", sa.String(), nullable=False),
    )
    op.create_index("ix_messages_episode", "messages", ["evaluation_id", "position"])
    op.execute(
        "INSERT INTO messages (evaluation_id, position, data)"
        " SELECT evaluation_id, position, value FROM episodes, json_each(transcript)"
        " ORDER BY evaluation_id, position, key"
    )
    op.execute("ALTER TABLE episodes DROP COLUMN transcript")


def _unproven_levels() -> None:
    with op.batch_alter_table("pack_levels", table_kwargs={"sqlite_with_rowid": False}) as table:
        table.alter_column("optimal", nullable=True)
    op.add_column("episodes", sa.Column("proven", sa.Boolean(), nullable=False, server_default="1"))
    op.create_table(
        "best_solves",
        _reference("puzzle_id", "puzzles", primary_key=True),
        sa.Column("steps", sa.Integer(), nullable=False),
        sa.Column("actions", sa.String(), nullable=False),
    )


def _events() -> None:
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False, unique=True),
        _reference("template_id", "evaluations"),
        sa.Column("pack", sa.String()),
        *(sa.Column(name, sa.Double(), nullable=False) for name in ("starts_at", "ends_at")),
        sa.Column("entries", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("invite_only", "settled")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "entrants",
        _reference("event_id", "events", primary_key=True),
        _reference("player_id", "players", primary_key=True),
        sa.Column("code_hash", sa.LargeBinary()),
        sa.Column("extra_entries", sa.Integer(), nullable=False),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("invites") as table:
        table.add_column(sa.Column("label", sa.String()))
        table.add_column(sa.Column("event_id", sa.Integer()))
        table.add_column(sa.Column("revoked", sa.Boolean(), nullable=False, server_default="0"))
        table.create_foreign_key("fk_event", "events", ["event_id"], ["id"], ondelete="CASCADE")
    invite = sa.ForeignKey("invites.code_hash", ondelete="CASCADE")
    op.create_table(
        "admissions",
        _reference("player_id", "players", primary_key=True),
        sa.Column("code_hash", sa.LargeBinary(), invite, primary_key=True),
        sqlite_with_rowid=False,
    )


def _entries() -> None:
    op.create_table(
        "entries",
        _reference("id", "evaluations", primary_key=True),
        _reference("owner_id", "players", index=True),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("game", "suite")),
        *(
            sa.Column(n, sa.Integer(), nullable=False)
            for n in ("attempt", "maps", "solved", "perfect", "ended")
        ),
        *(sa.Column(n, sa.Integer(), nullable=False) for n in ("unproven_maps", "unproven_solved")),
        *(sa.Column(f"perfect_{name}", sa.Double()) for name in ("share", "low", "high")),
        *(sa.Column(name, sa.Double(), nullable=False) for name in ("expires_at", "seconds")),
        sa.Column(
            "event_id", sa.Integer(), sa.ForeignKey("events.id", ondelete="CASCADE"), index=True
        ),
        *(
            sa.Column(name, sa.Double())
            for name in ("finished_at", "closes_at", "score", "ci_low", "ci_high")
        ),
    )
    op.create_index("ix_entries_board", "entries", ["game", "suite", "owner_id"])
    op.create_index(
        "ix_entries_open", "entries", ["expires_at"], sqlite_where=sa.text("finished_at IS NULL")
    )


def _reference(name: str, table: str, **options: Any) -> sa.Column[int]:
    """Return a column for the id of another table's row, whose deletion takes this row too."""
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=False, **options)
