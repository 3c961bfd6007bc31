"""Named packs of imported levels."""

import re
import zlib
from collections.abc import Iterable
from sqlite3 import Connection

from colosseum.errors import Refusal, quoted
from colosseum.games.sokoban.game import SOKOBAN, layout_of
from colosseum.games.sokoban.proving import Verdict
from colosseum.services.arena import Arena
from colosseum.store import packs, puzzles
from colosseum.store.packs import PackLevel
from colosseum.store.puzzles import StoredPuzzle
from colosseum.text import one_line

SUITE_NAMES = ("quick", "standard")


def pack_name(written: str) -> str:
    return "-".join(re.findall(r"\w+", written.lower()))[:40]


def require_new(sql: Connection, written: str) -> str:
    name = pack_name(written)
    if not name or name in SUITE_NAMES:
        raise Refusal("invalid_pack", f"A pack cannot be called {quoted(written)}. Use --name.")
    if packs.levels(sql, name, limit=1):
        advice = f"Use --name, or first run `colosseum levels remove {name}`."
        raise Refusal("pack_exists", f"There is already a pack called {name}. {advice}")
    return name


def add(arena: Arena, written: str, solved: Iterable[Verdict]) -> None:
    """Levels keep the numbers that they had in their file."""
    with arena.database.write() as sql:
        name = require_new(sql, written)
        for entry, _, solution, _ in solved:
            assert entry.level and solution
            layout = layout_of(entry.level, solution)
            title, author = one_line(entry.title)[:100], one_line(entry.author)[:100]
            source = {"pack": name, "level": entry.number, "title": title, "author": author}
            # A pack of the same name may have been removed while runs still hold its puzzles.
            key = (
                f"practice/pack/{name}/{entry.number}/{zlib.crc32(repr((layout, source)).encode())}"
            )
            stored = StoredPuzzle(SOKOBAN.name, source, layout)
            puzzle_id = puzzles.add(sql, key, SOKOBAN.version, stored)
            packs.add(sql, name, PackLevel(entry.number, title, author, len(solution), puzzle_id))


def remove(arena: Arena, written: str) -> None:
    with arena.database.write() as sql:
        levels(sql, written, limit=1)
        packs.remove(sql, pack_name(written))


def levels(sql: Connection, written: str, after: int = 0, limit: int = -1) -> list[PackLevel]:
    name = pack_name(written)
    if not packs.levels(sql, name, limit=1):
        known = ", ".join(packs.sizes(sql)) or "none"
        raise Refusal("unknown_pack", f"There is no pack {quoted(written)}. Packs: {known}.", 404)
    return packs.levels(sql, name, after, limit)


def level(sql: Connection, written: str, number: int | None) -> PackLevel:
    """By default the first."""
    found = levels(sql, written, (number or 1) - 1, limit=1)
    if not found or number not in (None, found[0].number):
        advice = f"The next is {found[0].number}." if found else "It ends before that."
        raise Refusal("unknown_level", f"That pack has no level {number}. {advice}", 404)
    return found[0]
