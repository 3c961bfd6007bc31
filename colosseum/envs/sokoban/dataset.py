"""Training rows: prompts with proven solutions, none twice and none from a public suite."""

import hashlib
import json
import signal
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from functools import partial
from itertools import count

from colosseum.envs.sokoban.maps import SolvedMap
from colosseum.envs.text import opening
from colosseum.games.sokoban import words
from colosseum.games.sokoban.board import DIRECTIONS, Level
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.games.sokoban.generate import generate
from colosseum.games.sokoban.spec import SPEC
from colosseum.games.sokoban.tiers import TIERS
from colosseum.games.spec import PUBLIC_SEED, map_seed

_CHUNK_SECONDS = 0.1  # Of work for a process at a time.
_MOST_REPEATS = 20_000  # In a row, before a tier counts as used up.

Made = tuple[bytes, str]  # A map's shape, and its line of JSON.


class Dataset:
    """Makes the rows: the same ones in the same order, however many processes work."""

    def __init__(self, tiers: Sequence[int], size: int, seed: str, workers: int) -> None:
        self._seed, self._workers = seed, workers
        self._wanted = {tier: len(range(n, size, len(tiers))) for n, tier in enumerate(tiers)}
        self.written: Counter[int] = Counter()
        self.repeats: Counter[int] = Counter()
        self.public: Counter[int] = Counter()

    def lines(self) -> Iterator[str]:
        """Yield JSON lines a tier at a time. Raises ValueError if a tier runs out of maps."""
        pool = ProcessPoolExecutor(
            self._workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
        )
        try:
            for tier in filter(self._wanted.get, self._wanted):
                yield from self._of_tier(pool, tier)
        finally:
            pool.shutdown(cancel_futures=True)

    def _of_tier(self, pool: Executor, tier: int) -> Iterator[str]:
        most = max(suite.size for suite in SPEC.eval_spec.suites.values())
        seeds = [map_seed(PUBLIC_SEED, number) for number in range(1, most + 1)]
        public = {key for key, _ in pool.map(partial(_row, tier), seeds)}
        seen: set[bytes] = set()
        in_a_row = 0
        for key, line in self._stream(pool, tier):
            if key in public or key in seen:
                (self.public if key in public else self.repeats)[tier] += 1
                if (in_a_row := in_a_row + 1) == _MOST_REPEATS:
                    raise ValueError(f"Tier {tier} has no more than about {len(seen):,} maps.")
                continue
            seen.add(key)
            self.written[tier], in_a_row = len(seen), 0
            yield line
            if len(seen) == self._wanted[tier]:
                return

    def _stream(self, pool: Executor, tier: int) -> Iterator[Made]:
        """Yield the tier's maps in order, with only a little work under way ahead."""
        size = max(1, int(_CHUNK_SECONDS / TIERS[tier].seconds))
        under_way: deque[Future[list[Made]]] = deque()
        try:
            for first in count(0, size):
                seeds = [f"train/{self._seed}/{number}" for number in range(first, first + size)]
                under_way.append(pool.submit(_make, tier, seeds))
                if len(under_way) > 2 * self._workers:
                    yield from under_way.popleft().result()
        finally:
            for future in under_way:
                future.cancel()


def shape(level: Level) -> bytes:
    """Return what is the same for a map however it is shifted, mirrored or rotated."""
    left, top, right, bottom = level.bounds
    rows = [row[left:right] for row in level.grid(level.start, "+")[top:bottom]]
    forms = []
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        forms += ["/".join(rows), "/".join(reversed(rows))]
    return hashlib.blake2b(min(forms).encode(), digest_size=12).digest()


def _make(tier: int, seeds: list[str]) -> list[Made]:
    return [_row(tier, seed) for seed in seeds]


def _row(tier: int, seed: str) -> Made:
    solved = SolvedMap(*generate(tier, seed), tier)
    level, solution = solved.level, solved.puzzle.solution
    board = words.state_text(solved.seen(SOKOBAN.start(solved.puzzle, seed)))
    row = {
        "tier": tier,
        "seed": seed,
        "prompt": opening(words.BRIEFING, board, words.TEXT_INSTRUCTIONS),
        "answer": "MOVES: " + ", ".join(DIRECTIONS[move] for move in solution.lower()),
        "solution": solution,
        "optimal": len(solution),
        "grid": level.grid(level.start),
    }
    return shape(level), json.dumps(row)
