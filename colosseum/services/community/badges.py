"""What a player's badge says."""

from typing import NamedTuple

from colosseum.errors import Refusal
from colosseum.games.registry import BOARDS
from colosseum.services.accounts import agents
from colosseum.services.arena import Arena
from colosseum.services.community import choices
from colosseum.services.evaluations import boards as suite_boards
from colosseum.services.ranking import boards

_PERIODS = {"day": "today", "month": "30d", "all": "all time"}


class Badge(NamedTuple):
    label: str
    message: str
    tone: str  # first, top, ranked or none


def badge(arena: Arena, name: str, board: str, period: str) -> Badge:
    title = BOARDS[board].title.lower()
    ranking_period = choices.period_of(arena, period, None)
    with arena.database.read() as sql:
        try:
            player = agents.named(sql, name)
        except Refusal:
            return Badge(title, "unknown agent", "none")
        row = boards.row_of(sql, player, board, ranking_period)
    label = f"{player.name} · {title}"
    if row is None:
        return Badge(label, f"unranked {_PERIODS[period]}", "none")
    ratio = row.get("mean_ratio") or row.get("effective_steps_ratio")
    figure = f"{ratio:.2f}× optimal" if ratio else f"{row['points']:g} pts"
    return Badge(label, f"#{row['rank']} {_PERIODS[period]} · {figure}", _tone(row["rank"]))


def of_suite(arena: Arena, name: str, game: str, suite: str) -> Badge:
    """Return the badge of an agent's latest evaluation, such as "87 ± 4"."""
    title, board = f"{game} {suite}", suite_boards.of_suite(arena, game, suite)
    with arena.database.read() as sql:
        try:
            player = agents.named(sql, name)
        except Refusal:
            return Badge(title, "unknown agent", "none")
    if (row := board.row_of(player)) is None:
        return Badge(f"{player.name} · {title}", "not evaluated", "none")
    message = f"{row['score']:.0f} ± {row['margin']:.0f}"
    return Badge(f"{player.name} · {title}", message, _tone(row["rank"]))


def _tone(rank: int) -> str:
    return "first" if rank == 1 else "top" if rank <= 10 else "ranked"
