"""A finished run's analysis: worked out when first asked for, then kept."""

from colosseum.errors import unless_unavailable
from colosseum.games.protocol import Json
from colosseum.services.accounts import limits
from colosseum.services.arena import Caller
from colosseum.services.play.replays import Replay
from colosseum.store import runs


def analysis_of(caller: Caller, replay: Replay) -> Json | None:
    """Return the run's analysis, or None while that would give a ranked map away.

    An unproven puzzle has none.
    """
    arena, play = caller.arena, replay.play
    has_one = play.puzzle.game.has_analysis and play.puzzle.is_proven
    if not (replay.spoilers_allowed and play.finished and has_one):
        return None

    def find() -> Json | None:
        with arena.database.read() as sql:
            return runs.analysis(sql, play.run.id)

    def work_out() -> Json:
        game, content = play.puzzle.game, play.puzzle.without_proof()
        with limits.spending(caller, limits.MAPS):
            seconds = game.seconds_to_prove(content)
            analysis = arena.jobs.run(seconds, game.analyse, content, play.state)
        with unless_unavailable(), arena.database.write() as sql:
            runs.put_analysis(sql, play.run.id, analysis)
        return analysis

    return arena.jobs.once(f"analysis/{play.run.id}", find, work_out)
