"""Sokoban's commands in a text reply: `MOVES:` and a route, `RETRACE` or `RESIGN`."""

import re

from colosseum.games.reading import LIST_MARK, read_reply, without_remarks
from colosseum.games.sokoban.moves import MAX_BATCH
from colosseum.games.sokoban.routes import STARTS_ROUTE, bare, read_route
from colosseum.games.sokoban.rules import RESIGN, RETRACE

_COUNT_ONLY = re.compile(r"\d++(?: steps?| moves?| in total| total)?\.?")
_DENIAL = re.compile(
    r"\W*+(?:is |was |still |only )?(?:no(?! solution| way| route| move)|not|never|false|none|n/a"
    r"|0|if|available|unused|unneeded|unnecessary)\b"
)


def read(reply: str) -> list[str] | None:
    """Return the actions that a reply commands, or None where that is in any doubt."""
    return read_reply(reply, f"moves?|{RETRACE}|{RESIGN}", _command)


def _command(name: str, body: str) -> list[str] | None:
    first, *rest = body.split("\n")
    first = first.strip().lower()
    if name in (RETRACE, RESIGN):
        return _one_word(name, first)
    if _COUNT_ONLY.fullmatch(first):
        return []
    route = _route(bare(first), rest)
    if route and not name and any(line and not _line(line) for line in rest):
        return None  # With no command to set them apart, steps may be part of the prose.
    return list(route) if route else None


def _one_word(name: str, after: str) -> list[str] | None:
    if _DENIAL.match(after):
        return []
    said = without_remarks(f"{name} {after}", lambda words: False).removeprefix(name)
    return [name] if said.strip(" .!\"']") in ("", "yes", "true") else None


def _line(line: str) -> str | None:
    """Return the line without its list mark and remarks, if it is all steps."""
    mark = LIST_MARK.match(line)
    written = bare(line[mark.end() if mark else 0 :])
    return written if read_route(written) else None


def _route(first: str, rest: list[str]) -> str | None:
    """Read a route that may run over several lines. It is never cut short at a bad one."""
    first = first.strip("[ ")
    lines = [line for line in rest if line.strip("[] ")]
    is_open = not first or first.endswith(",")
    if not is_open and not (rest and rest[0] and not LIST_MARK.match(rest[0])):
        return read_route(first)
    more: list[str] = []
    for line in lines[: MAX_BATCH + 1]:
        if not (written := _line(line)):
            break
        more.append(written)
    after = lines[len(more) :]
    if after and after[0] == rest[0] and first.endswith(","):
        return None
    if (is_open or more) and after and _breaks_off(lines[0], after):
        return None
    if not is_open and more and read_route(", ".join(more)) == (route := read_route(first)):
        return route if route and len(route) > 1 else None  # Said again, or done again?
    return read_route(", ".join([first, *more] if first else more))


def _breaks_off(first: str, after: list[str]) -> bool:
    """Say whether the lines after a list of steps look like more of it."""
    listed = LIST_MARK.match(first) and LIST_MARK.match(after[0])
    return bool(listed or STARTS_ROUTE.match(after[0]) or any(map(_line, after[1:2])))
