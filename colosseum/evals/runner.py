"""Playing whatever an evaluation has left."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed

from colosseum.games.registry import rules_of
from colosseum.services.arena import Arena, Caller
from colosseum.services.evaluations import episodes, suites
from colosseum.services.evaluations.episodes import Journal
from colosseum.services.play import actions
from colosseum.services.runs import plays, puzzles
from colosseum.services.runs.plays import Play
from colosseum.store import evaluations
from colosseum.store.evaluations import Episode, Evaluation

# Plays a run on from where it stands. Returns why it stopped short, if that was the player's own
# doing. Raises Unplayed to leave the run for later, or Refusal to stop the whole evaluation.
PlayRun = Callable[[Caller, Play, Journal], str | None]


class Unplayed(Exception):
    """The run could not go on, through no fault of the player's. It is played on at a resume."""


def play(arena: Arena, evaluation: Evaluation, player: PlayRun, concurrency: int) -> Iterator[None]:
    """Play the episodes that have no score, yielding after each. An exception stops the rest."""
    caller = episodes.caller_of(arena, evaluation)
    one_at_a_time = threading.Lock()  # Each distance table can take over 100 MB.
    pool, stopped = ThreadPoolExecutor(concurrency), threading.Event()
    maker = ThreadPoolExecutor(1)  # Makes the later maps while the players think.
    rules = rules_of(episodes.plan_of(evaluation).game, evaluation.rules_version)

    def make_map(episode: Episode) -> None:
        suites.puzzle_of(arena, rules, episode.task)

    def play_episode(episode: Episode) -> None:
        with one_at_a_time:
            start = episodes.open_run(arena, evaluation, episode)
            puzzles.with_proof(arena, start.puzzle)
        _play_run(caller, start, Journal(arena, evaluation.id, episode.position), player)

    def unless_stopped(episode: Episode, its_map: Future[None]) -> None:
        try:
            its_map.result()
            if not stopped.is_set():
                play_episode(episode)
        except Exception:
            stopped.set()
            raise

    try:
        left = episodes.pending(arena, evaluation)
        playing = [pool.submit(unless_stopped, each, maker.submit(make_map, each)) for each in left]
        for done in as_completed(playing):
            yield done.result()
    except Exception:
        maker.shutdown(cancel_futures=True)
        pool.shutdown(cancel_futures=True)
        raise
    finally:
        maker.shutdown(wait=False, cancel_futures=True)
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for a model.


def _play_run(caller: Caller, start: Play, journal: Journal, player: PlayRun) -> None:
    """Let the player play, resign whatever it left open, and store the score."""
    game, where = start.puzzle.game, (journal.evaluation_id, journal.position)
    try:
        ending = None if start.finished else player(caller, start, journal)
    except Unplayed as cause:
        with caller.arena.database.write() as sql:
            evaluations.update_episode(sql, *where, error=str(cause))
        return
    with caller.arena.database.write() as sql:
        end = plays.get_own(caller, game.name, start.run.id)
        if game.resignation and not end.finished:
            resignation = actions.ActionRequest(game.name, [game.resignation], end.run.id)
            end = actions.act(caller, resignation).play
        episodes.score(sql, *where, end, ending)
