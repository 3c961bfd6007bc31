"""Maps with their distance tables, kept in bounded memory so that a recent one is instant."""

import threading
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from colosseum.errors import Refusal
from colosseum.games.dice import Dice
from colosseum.games.protocol import Json
from colosseum.games.sokoban import rules
from colosseum.games.sokoban.board import DIRECTIONS, Level
from colosseum.games.sokoban.distances import Table, build_table
from colosseum.games.sokoban.game import SOKOBAN, Map
from colosseum.games.sokoban.generate import generate
from colosseum.games.sokoban.levels import read_levels
from colosseum.games.sokoban.leveltext import LevelText
from colosseum.games.sokoban.proving import prove
from colosseum.games.sokoban.rooms import SIZE
from colosseum.games.sokoban.tiers import TIERS

CACHE_BYTES = 192 * 2**20
DEFAULT_TIER = 2
UNWINNABLE = -1  # As a distance. Vector environments cannot batch a None with numbers.
_OBJECTS_BYTES = 64 * 1024  # What a map holds besides its arrays.

Tiers = int | str | Iterable[int | str] | None
LevelFile = str | PathLike[str] | None


class SolvedMap:
    """A map with every position's distance. It never changes, so copies share it."""

    def __init__(self, level: Level, table: Table, tier: int | None) -> None:
        self.level, self.table = level, table
        self.puzzle = Map(level, table.solution(level.start) or "", tier, table.winnable())
        self.optimal = len(self.puzzle.solution)

    def __deepcopy__(self, memo: object) -> "SolvedMap":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return of_level, (self.level, self.puzzle.tier)  # The table is made again, if need be.

    def seen(self, state: rules.State) -> Json:
        """Return what the text of a state is made from."""
        return SOKOBAN.observe(self.puzzle, state, "text") | {
            "status": state.status,
            "reason": state.reason,
        }

    def answers(self, state: rules.State) -> Json:
        """Return the board, the exact steps left, and the actions (0 to 3) that bring that down."""
        level, distance, position = self.level, self.table.distance, state.position
        left, best = distance(position), []
        for action, direction in enumerate(DIRECTIONS if left else ()):
            if (after := level.step(position, direction)) and distance(after) == (left or 0) - 1:
                best.append(action)
        return {
            "grid": level.grid(position),
            "distance": UNWINNABLE if left is None else left,
            "optimal_actions": tuple(best),
            "steps": state.steps,
            "optimal": state.optimal,
        }


_CACHE: LRUCache[Any, SolvedMap] = LRUCache(
    CACHE_BYTES, lambda each: min(CACHE_BYTES, each.table.nbytes + _OBJECTS_BYTES)
)
_LOCK = threading.Lock()


@cached(_CACHE, lock=_LOCK)
def of_seed(tier: int, seed: str) -> SolvedMap:
    return SolvedMap(*generate(tier, seed), tier)


@cached(_CACHE, lock=_LOCK)
def of_level(level: Level, tier: int | None) -> SolvedMap:
    return SolvedMap(level, build_table(level), tier)


class Source:
    """Where an environment's maps come from: some tiers, or a file's provable levels."""

    def __init__(self, tier: Tiers, levels: LevelFile) -> None:
        if tier is not None and levels is not None:
            raise ValueError("Give tier or levels, not both.")
        self._levels = {} if levels is None else _read(Path(levels))
        self._numbers = list(self._levels)
        self._tiers = _read_tiers(DEFAULT_TIER if tier is None else tier)
        self.size = max((level.size for level in self._levels.values()), default=SIZE)

    def __deepcopy__(self, memo: object) -> "Source":
        return self

    def pick(self, seed: str, level: int | None = None) -> SolvedMap:
        """Return the seed's map, or the level of that number in the file."""
        if level is not None and level not in self._levels:
            raise ValueError(f"There is no provable level {level!r}. Numbers are a file's, from 1.")
        if self._levels:
            return of_level(self._levels[level or Dice("level", seed).choice(self._numbers)], None)
        tiers = self._tiers
        return of_seed(Dice("tier", seed).choice(tiers) if tiers[1:] else tiers[0], seed)


def _read_tiers(given: Tiers) -> list[int]:
    """Return the tiers that are meant, or raise ValueError."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    written = [str(each).strip() for each in (given if several else [given])]  # type: ignore[union-attr]
    if not written or not set(written) <= set(map(str, TIERS)):
        raise ValueError(f"tier cannot be {given!r}. Give one or several of 1 to {len(TIERS)}.")
    return sorted(set(map(int, written)))


def _read(path: Path) -> dict[int, Level]:
    try:
        findings = list(map(prove, read_levels(LevelText.decode(path.read_bytes()))))
    except OSError as error:
        raise ValueError(f"levels cannot be read from {path}: {error.strerror}.") from None
    except Refusal as refusal:
        raise ValueError(f"levels cannot be read from {path}. {refusal.message}") from None
    usable = {f.entry.number: f.entry.level for f in findings if f.entry.level and f.solution}
    if not usable:
        cause = findings[0].problem if findings else "it holds no Sokoban board"
        raise ValueError(f"{path} has no level that can be proven: {cause}.")
    return usable
