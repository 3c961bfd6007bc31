"""The pages on which a practice map is chosen, with the visitor's progress."""

from flask import Response, request

from colosseum.games.sokoban.tiers import TIERS
from colosseum.services import days
from colosseum.services.arena import Caller
from colosseum.services.community import reports
from colosseum.services.runs import allowance, packs
from colosseum.services.sokoban import progress
from colosseum.store import best_solves
from colosseum.store import packs as stored_packs
from colosseum.text import slug
from colosseum.web.templating import page

_LEVELS_A_PAGE = 120


def practice_menu(caller: Caller) -> Response:
    past = reports.days_with_reports(caller.arena, limit=14)
    with caller.arena.database.read() as sql:
        sizes = stored_packs.sizes(sql)
    offered = {"tiers": TIERS, "packs": sizes, "past": past}
    closed = days.calendar(caller.arena).closed
    return page("sokoban/practice.html", closed=closed, **offered, **_progress_values(caller))


def pack_page(caller: Caller, pack: str) -> Response:
    after = min(abs(request.args.get("after", 0, int)), 2**31)
    with caller.arena.database.read() as sql:
        found = packs.levels(sql, pack, after, _LEVELS_A_PAGE + 1)
        best = {n.number: best_solves.steps(sql, n.puzzle_id) for n in found if not n.optimal}
        size = stored_packs.size(sql, slug(pack))
    return page(
        "sokoban/pack.html",
        pack=slug(pack),
        size=size,
        levels=found[:_LEVELS_A_PAGE],
        has_more=len(found) > _LEVELS_A_PAGE,
        best_known=best,
        **_progress_values(caller),
    )


def _progress_values(caller: Caller) -> dict[str, object]:
    kept = {"days": allowance.DAYS, "runs": allowance.RUNS_A_PLAYER}
    return {"progress": progress.of(caller), "kept": kept}
