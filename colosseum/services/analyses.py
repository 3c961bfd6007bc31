"""A finished Sokoban run's analysis: worked out when first asked for, then kept."""

from colosseum.games.protocol import Json
from colosseum.games.sokoban.analyse import analyse
from colosseum.games.sokoban.game import SOKOBAN
from colosseum.services import limits
from colosseum.services.arena import Caller
from colosseum.services.replays import Replay
from colosseum.store import runs


def analysis_of(caller: Caller, replay: Replay) -> Json | None:
    """None while it would give a ranked map away."""
    arena, play = caller.arena, replay.play
    if not (replay.spoilers_allowed and play.finished and play.puzzle.game is SOKOBAN):
        return None
    with arena.database.read() as sql:
        analysis = runs.analysis(sql, play.run.id)
    if analysis is None:
        caller.spend(limits.MAPS)
        content = play.puzzle.content
        analysis = arena.workshop.run(analyse, content.level, content.solution, play.state.path)
        with arena.database.write() as sql:
            runs.put_analysis(sql, play.run.id, analysis)
    return analysis
