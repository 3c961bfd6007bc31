"""Starting an evaluation, and playing whatever it has left."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from colosseum.evals import prompts, suites
from colosseum.evals.plan import Plan
from colosseum.evals.players import Player
from colosseum.games.registry import rules_of
from colosseum.games.spec import EVALUATION
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena, Caller
from colosseum.services.play import plays, puzzles
from colosseum.services.play.plays import Play
from colosseum.store import evaluations, players
from colosseum.store.evaluations import Episode, Evaluation, Task


def create(arena: Arena, plan: Plan, tasks: Sequence[Task]) -> Evaluation:
    """Each evaluation is a player of its own, whose key comes from the secret."""
    versions = {"prompt_version": prompts.VERSION, "rules_version": plan.spec.rules.version}
    suite_hash, now = suites.fingerprint(arena, plan.spec.rules, tasks), arena.clock()
    with arena.database.write() as sql:
        draft_hash = keys.digest(keys.new_api_key())
        player = players.add(sql, kind=EVALUATION, key_hash=draft_hash, created_at=now)
        players.update(sql, player.id, key_hash=keys.digest(_key(arena, player.id)))
        described = {"name": plan.player, "plan": plan.model_dump_json(), "suite_hash": suite_hash}
        return evaluations.add(
            sql, tasks, player_id=player.id, created_at=now, **described, **versions
        )


def pending(arena: Arena, evaluation: Evaluation) -> list[Episode]:
    with arena.database.read() as sql:
        return [each for each in evaluations.episodes(sql, evaluation.id) if each.score is None]


def play(arena: Arena, evaluation: Evaluation, player: Player, concurrency: int) -> Iterator[None]:
    """Yields as each episode is stored. An exception stops those that have not begun."""
    plan = Plan.model_validate_json(evaluation.plan)
    caller = Caller(arena, key=_key(arena, evaluation.player_id), kind=EVALUATION)
    rules = rules_of(plan.game, evaluation.rules_version)
    one_at_a_time = threading.Lock()  # Each distance table can take over 100 MB.

    def play_episode(episode: Episode) -> None:
        with one_at_a_time:
            puzzle = puzzles.proven(arena, suites.puzzle_of(arena, rules, episode.task))
        with arena.database.write() as sql:
            columns = {"mode": EVALUATION, "view": plan.view, "attempt": 1}
            owner = keys.authenticate(sql, caller)
            start = plays.create(arena, sql, owner, puzzle, episode.seed, **columns)
        effort = player(caller, start)
        end = plays.look(caller, plan.game, start.run.id)
        effort = effort._replace(ending=effort.ending or end.run.reason or end.run.status)
        score = None if effort.error else score_of(end)
        with arena.database.write() as sql:
            evaluations.record(sql, evaluation.id, episode.position, end.run.id, score, effort)

    def unless_stopped(episode: Episode) -> None:
        try:
            if not stopped.is_set():
                play_episode(episode)
        except Exception:
            stopped.set()
            raise

    pool, stopped = ThreadPoolExecutor(concurrency), threading.Event()
    try:
        for done in as_completed(
            [pool.submit(unless_stopped, e) for e in pending(arena, evaluation)]
        ):
            yield done.result()
    except Exception:
        pool.shutdown(cancel_futures=True)
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for a model.


def discard_if_empty(arena: Arena, evaluation: Evaluation) -> bool:
    with arena.database.write() as sql:
        if all(episode.score is None for episode in evaluations.episodes(sql, evaluation.id)):
            players.delete(sql, evaluation.player_id)
            return True
    return False


def score_of(play: Play) -> float:
    return play.puzzle.game.points(play.state)


def _key(arena: Arena, player_id: int) -> str:
    return arena.sign("evaluation key", player_id)
