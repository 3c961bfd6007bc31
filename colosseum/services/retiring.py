"""Taking maps out of ranked play that a wrong clock has given away before their time."""

import secrets
from sqlite3 import Connection

from colosseum.clock import add_days
from colosseum.games.registry import MODES
from colosseum.games.spec import RETIRED
from colosseum.services.ranking import standings
from colosseum.store import batches, facts, open_runs, players, puzzles, reports, runs


def remember(sql: Connection, history: dict[str, str]) -> None:
    """Note how far an arena with those facts had come, until the real date is known."""
    stored = facts.read(sql)
    for name, source in (("answered_through", "closed"), ("shown_through", "month_end")):
        if day := max(stored.get(name, ""), history.get(name, ""), history.get(source, "")):
            facts.put(sql, name, day)
    if history.get("map_salt", stored.get("map_salt")) != stored.get("map_salt"):
        facts.put(sql, "spoiled_after", history["map_salt"].partition("/")[0])


def retire_spoiled(sql: Connection, today: str) -> None:
    """Give new maps to the days whose maps were shown early, or whose answers were open."""
    answered, shown, spoiled_after = (
        facts.take(sql, name) for name in ("answered_through", "shown_through", "spoiled_after")
    )
    last_good_days = [spoiled_after] if spoiled_after else []
    if answered >= today:
        last_good_days.append(add_days(today, -1))
    if shown > today:
        last_good_days.append(today)
    if last_good_days:
        _retire_after(sql, min(last_good_days))


def _retire_after(sql: Connection, day: str) -> None:
    """Retire the maps of the days after `day`. Their runs keep replays, and leave the boards."""
    player_ids: set[int] = set()
    for mode in MODES:
        open_runs.end(sql, mode, day, ":", *batches.EVERYONE)  # A colon sorts after every date.
        player_ids.update(runs.unrank_after(sql, mode, day, RETIRED))
        puzzles.retire_after(sql, mode, day)
    for player_id in player_ids:
        standings.update_all(sql, players.get(sql, player_id))
    reports.forget_after(sql, day)
    facts.put(sql, "map_salt", f"{day}/{secrets.token_hex(16)}")
