"""An evaluation's results, worked out from its stored runs."""

import hmac
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from colosseum.errors import Refusal, quoted
from colosseum.evals import statistics
from colosseum.evals.plan import Plan
from colosseum.evals.runner import score_of
from colosseum.evals.statistics import Estimate
from colosseum.games.protocol import Json
from colosseum.games.spec import Scored
from colosseum.services.arena import Arena
from colosseum.services.play import plays
from colosseum.services.play.plays import Play
from colosseum.store import evaluations, players, runs
from colosseum.store.evaluations import Episode, Evaluation


@dataclass
class Results:
    arena: Arena
    evaluation: Evaluation
    plan: Plan
    episodes: list[Episode]

    @cached_property
    def scored(self) -> dict[int, Episode]:
        return {each.position: each for each in self.episodes if each.score is not None}

    @cached_property
    def plays(self) -> dict[int, Play]:
        """The run of each scored episode."""
        with self.arena.database.read() as sql:
            player = players.get(sql, self.evaluation.player_id)
            found = {position: runs.get(sql, e.run_id) for position, e in self.scored.items()}
        return {n: plays.load(self.arena, player, run) for n, run in found.items() if run}

    @property
    def top_score(self) -> int:
        return self.plan.spec.exam.top_score

    @property
    def maps_each(self) -> int:
        return self.plan.spec.exam.maps_each

    @property
    def path(self) -> str:
        return f"/eval/{self.evaluation.id}?token={_token(self.arena, self.evaluation)}"

    def estimate(self, values: dict[int, float]) -> Estimate:
        samples = ((self.scored[position].tier, value) for position, value in values.items())
        return statistics.estimate(samples, self.plan.spec.exam.surprise)

    def headline(self) -> Json:
        figures: list[float | None] = [None] * 3
        if self.scored:
            estimate = self.estimate({n: e.score or 0.0 for n, e in self.scored.items()})
            figures = [round(x, 2) for x in (estimate.value, *estimate.interval(0, self.top_score))]
        return {
            "id": self.evaluation.id,
            "player": self.evaluation.name,
            **dict(zip(("score", "ci_low", "ci_high"), figures, strict=True)),
            "maps": len(self.episodes) * self.maps_each,
            "scored_maps": len(self.scored) * self.maps_each,
            "errors": sum(episode.error is not None for episode in self.episodes),
        }

    def summary(self) -> Json:
        ended = ((self.scored[position], play) for position, play in self.plays.items())
        scored = [Scored(episode.tier, episode.score or 0.0, play.state) for episode, play in ended]
        details = self.plan.spec.exam.summarise(scored)
        endings = Counter(episode.ending for episode in self.scored.values())
        return self.headline() | details | {"endings": dict(endings.most_common())} | self._usage()

    def _usage(self) -> Json:
        names = ("turns", "input_tokens", "output_tokens", "seconds")
        turns, sent, received, seconds = (sum(getattr(e, n) for e in self.episodes) for n in names)
        prices = self.plan.input_price, self.plan.output_price
        cost = (sent * (prices[0] or 0) + received * (prices[1] or 0)) / 1e6
        return {
            "turns": turns,
            "input_tokens": sent,
            "output_tokens": received,
            "seconds_per_turn": round(seconds / turns, 3) if turns else None,
            "cost": None if prices == (None, None) else round(cost, 6),
        }

    def provenance(self) -> Json:
        names = ("suite_hash", "prompt_version", "rules_version")
        return {name: getattr(self.evaluation, name) for name in names} | self.plan.model_dump()


def of(arena: Arena, evaluation: Evaluation) -> Results:
    with arena.database.read() as sql:
        episodes = evaluations.episodes(sql, evaluation.id)
    return Results(arena, evaluation, Plan.model_validate_json(evaluation.plan), episodes)


def find(arena: Arena, id_or_name: str) -> Results:
    """By id, or the latest of a model or bot."""
    text = id_or_name.strip()
    with arena.database.read() as sql:
        is_id = text.isdecimal() and len(text) < 16
        found = evaluations.get(sql, int(text)) if is_id else None
        found = found or evaluations.latest(sql, text) or evaluations.latest(sql, f"bot:{text}")
    if found is None:
        message = f"There is no evaluation {quoted(text)}. `colosseum evals list` shows them."
        raise Refusal("unknown_evaluation", message, 404)
    return of(arena, found)


def open_report(arena: Arena, evaluation_id: int, token: str | None) -> Results:
    """An unlisted report looks like none at all."""
    with arena.database.read() as sql:
        found = evaluations.get(sql, evaluation_id)
    if found is None or not (
        found.published
        or hmac.compare_digest((token or "").encode(), _token(arena, found).encode())
    ):
        raise Refusal("unknown_evaluation", "There is no published report at this address.", 404)
    return of(arena, found)


def published(arena: Arena) -> list[list[Results]]:
    """Grouped by suite, since only scores on the same maps compare."""
    with arena.database.read() as sql:
        listed = [each for each in evaluations.every(sql) if each.published]
    suites: dict[str, list[Results]] = {}
    for evaluation in listed:
        suites.setdefault(evaluation.suite_hash, []).append(of(arena, evaluation))
    return list(suites.values())


def problems(arena: Arena) -> Iterator[str]:
    """Scores that do not follow from their runs."""
    with arena.database.read() as sql:
        every = evaluations.every(sql)
    for report in (of(arena, evaluation) for evaluation in every):
        for position, episode in report.scored.items():
            play = report.plays.get(position)
            if play is None or episode.score != score_of(play):
                yield f"evaluation {report.evaluation.id}, {episode.label}: its score is wrong"


def _token(arena: Arena, evaluation: Evaluation) -> str:
    return arena.sign("report", f"{evaluation.id}/{evaluation.created_at}")
