"""Named packs of imported levels."""

import json
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from sqlite3 import Connection
from typing import IO, Any, NamedTuple

from colosseum.errors import Refusal, quoted
from colosseum.games.protocol import Game, Json
from colosseum.games.registry import GAMES
from colosseum.phrases import listed, phrase, sentences
from colosseum.services.arena import Arena
from colosseum.store import best_solves, packs, puzzles
from colosseum.store.folder import Folder
from colosseum.store.packs import PackLevel
from colosseum.text import one_line, slug

BATCH = 500  # Levels to a transaction, which keeps the write lock brief.


class NewLevel(NamedTuple):
    number: int
    title: str
    author: str
    optimal: int | None
    layout: Json
    best: Sequence[str] = ()  # The actions of a known solve, if it is unproven.


def require_new(sql: Connection, written: str) -> str:
    name = slug(written)
    if not name or any(name in spec.eval_spec.suites for spec in GAMES.values()):
        raise Refusal("invalid_pack", f"A pack cannot be called {quoted(written)}. Use --name.")
    if packs.levels(sql, name, limit=1):
        advice = f"Use --name, or first run `colosseum levels remove {name}`."
        raise Refusal("pack_exists", f"There is already a pack called {name}. {advice}")
    return name


def add(arena: Arena, written: str, game: Game[Any, Any], new: Iterable[NewLevel]) -> str:
    """Add a pack, whole or not at all, and return its name. Levels keep their file's numbers.

    They wait on disk until the last is read, and are then stored out of sight, in batches.
    """
    with arena.database.read() as sql:
        name = require_new(sql, written)
    with tempfile.TemporaryFile("w+", dir=arena.settings.data) as waiting:
        waiting.writelines(f"{json.dumps(level)}\n" for level in new)
        waiting.seek(0)
        with _turn(arena):
            _sweep(arena)
            try:
                _store(arena, name, game, waiting)
            except BaseException:
                _sweep(arena)
                raise
    return name


def remove(arena: Arena, written: str) -> None:
    with _turn(arena):
        with arena.database.write() as sql:
            levels(sql, written, limit=1)
            packs.hide(sql, slug(written))
        _sweep(arena)


def _turn(arena: Arena) -> AbstractContextManager[None]:
    """Wait until no other command is changing packs. Any hidden pack is then a leftover."""
    return Folder(arena.settings.data).turn("packs")


def _store_level(sql: Connection, name: str, game: Game[Any, Any], level: NewLevel) -> None:
    title, author = one_line(level.title)[:100], one_line(level.author)[:100]
    source = {"pack": name, "level": level.number, "title": title, "author": author}
    # A pack of the same name may have been removed while runs still hold its puzzles.
    checksum = zlib.crc32(repr((level.layout, source, game.version)).encode())
    key = f"practice/pack/{name}/{level.number}/{checksum}"
    puzzle_id = puzzles.add(sql, key, game.name, game.version, source, level.layout)
    packs.add(sql, name, PackLevel(level.number, title, author, level.optimal, puzzle_id))
    best_solves.offer(sql, puzzle_id, level.best)


def _store(arena: Arena, name: str, game: Game[Any, Any], records: IO[str]) -> None:
    with arena.database.read() as sql:
        require_new(sql, name)  # Another import may have taken the name meanwhile.
    while batch := list(map(json.loads, islice(records, BATCH))):
        with arena.database.write() as sql:
            for level in batch:
                _store_level(sql, name, game, NewLevel(*level))
            packs.hide(sql, name)
        arena.database.give_way()
    with arena.database.write() as sql:
        packs.reveal(sql, name)


def _sweep(arena: Arena) -> None:
    """Delete hidden packs, a killed command's too. Their puzzles are pruned with practice."""
    with arena.database.read() as sql:
        hidden = packs.hidden(sql)
    for name, rows in hidden.items():
        for _ in range(0, rows, BATCH):
            with arena.database.write() as sql:
                packs.remove_last(sql, name, BATCH)
            arena.database.give_way()


def levels(sql: Connection, written: str, after: int = 0, limit: int = -1) -> list[PackLevel]:
    name = slug(written)
    if not packs.levels(sql, name, limit=1):
        known = listed(packs.sizes(sql))
        cause = phrase("There is no pack %(name)s.", name=quoted(written))
        advice = phrase("Packs: %(names)s.", names=known) if known else phrase("Packs: none.")
        raise Refusal("unknown_pack", sentences(cause, advice), 404)
    return packs.levels(sql, name, after, limit)


def level(sql: Connection, written: str, number: int | None) -> PackLevel:
    """Return the level of that number, by default the first, or refuse."""
    found = levels(sql, written, (number or 1) - 1, limit=1)
    if not found or number not in (None, found[0].number):
        cause = phrase("That pack has no level %(number)s.", number=number)
        advice = (
            phrase("The next is %(number)s.", number=found[0].number)
            if found
            else phrase("It ends before that.")
        )
        raise Refusal("unknown_level", sentences(cause, advice), 404)
    return found[0]
