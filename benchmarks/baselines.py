"""The usual ways to write these endpoints, with no game logic and the same durability.

Run as `python -m benchmarks.baselines orm|sql|mcp PORT`, with COLOSSEUM_DATA naming a folder.
"""

import hashlib
import os
import sqlite3
import sys
import threading
from pathlib import Path

from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import Engine, ForeignKey, create_engine, event, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

AGENTS = 200
DURABLE = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"


class Base(DeclarativeBase):
    pass


class Agent(Base):
    __tablename__ = "agents"
    id: Mapped[int] = mapped_column(primary_key=True)
    key_hash: Mapped[str] = mapped_column(unique=True)
    run_id: Mapped[int]


class Run(Base):
    __tablename__ = "runs"
    id: Mapped[int] = mapped_column(primary_key=True)
    steps: Mapped[int]


class Move(Base):
    __tablename__ = "moves"
    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"))
    direction: Mapped[str]


def digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def orm_move(session: Session, api_key: str, direction: str) -> dict[str, int]:
    agent = session.scalars(select(Agent).filter_by(key_hash=digest(api_key))).one()
    run = session.get_one(Run, agent.run_id)
    session.add(Move(run_id=run.id, direction=direction))
    run.steps += 1
    reply = {"run_id": run.id, "steps": run.steps}
    session.commit()
    return reply


def sql_move(sql: sqlite3.Connection, api_key: str, direction: str) -> dict[str, int]:
    with sql:
        sql.execute("BEGIN IMMEDIATE")
        run_id, steps = sql.execute(
            "SELECT runs.id, steps FROM agents JOIN runs ON runs.id = run_id WHERE key_hash = ?",
            [digest(api_key)],
        ).fetchone()
        sql.execute("INSERT INTO moves (run_id, direction) VALUES (?, ?)", [run_id, direction])
        sql.execute("UPDATE runs SET steps = ? WHERE id = ?", [steps + 1, run_id])
    return {"run_id": run_id, "steps": steps + 1}


def database_path() -> Path:
    return Path(os.environ["COLOSSEUM_DATA"], "baseline.db")


def database_url() -> str:
    return f"sqlite:///{database_path()}?timeout=30"


def prepare() -> None:
    make_durable()  # Now, as threads that all switch a new file to WAL can lock each other out.
    engine = create_engine(database_url())
    Base.metadata.drop_all(engine)
    Base.metadata.create_all(engine)
    with Session(engine) as session, session.begin():
        for n in range(AGENTS):
            session.add_all([Run(id=n, steps=0), Agent(key_hash=digest(f"key{n}"), run_id=n)])
    engine.dispose()


def make_durable() -> None:
    @event.listens_for(Engine, "connect")
    def pragmas(connection, _record) -> None:
        connection.executescript(DURABLE)


def orm_app() -> Flask:
    make_durable()
    app, hello = Flask("orm"), Flask("hello")
    app.config["SQLALCHEMY_DATABASE_URI"] = database_url()
    db = SQLAlchemy(app, model_class=Base)
    app.post("/api/move")(lambda: orm_move(db.session, **request.get_json()))
    hello.get("/healthz")(lambda: "Hello, world!")
    # Two applications, so that hello-world pays for no extension.
    return lambda env, start: (app if env["PATH_INFO"] == "/api/move" else hello)(env, start)


def sql_app() -> Flask:
    app, local = Flask("sql"), threading.local()

    def connection() -> sqlite3.Connection:
        """Return this thread's connection, which stays open and keeps its statements compiled."""
        if not hasattr(local, "sql"):
            local.sql = sqlite3.connect(database_path(), timeout=30, isolation_level=None)
            local.sql.executescript(DURABLE)
        return local.sql

    app.post("/api/move", endpoint="move")(lambda: sql_move(connection(), **request.get_json()))
    app.get("/healthz", endpoint="ready")(lambda: "ready")
    return app


def mcp_app():
    from mcp.server.mcpserver import MCPServer
    from starlette.responses import PlainTextResponse

    make_durable()
    engine, server = create_engine(database_url()), MCPServer("baseline", log_level="WARNING")

    @server.tool()
    def move_action(api_key: str, direction: str) -> dict[str, int]:
        with Session(engine) as session:
            return orm_move(session, api_key, direction)

    @server.custom_route("/healthz", ["GET"])
    async def ready(_request) -> PlainTextResponse:
        return PlainTextResponse("ready")

    return server.streamable_http_app(stateless_http=True, json_response=True)


def main(kind: str, port: str) -> None:
    prepare()
    if kind == "mcp":
        command = ["uvicorn", "--factory", "benchmarks.baselines:mcp_app", f"--port={port}"]
        options = ["--workers=2", "--log-level=warning"]
    else:
        command = ["gunicorn", f"benchmarks.baselines:{kind}_app()", f"--bind=127.0.0.1:{port}"]
        options = ["--workers=2", "--threads=32", "--keep-alive=30", "--no-control-socket"]
        options.append("--worker-tmp-dir=/dev/shm")  # As the arena's own server has it.
    os.execv(sys.executable, [sys.executable, "-m", *command, *options])


if __name__ == "__main__":
    main(*sys.argv[1:])
