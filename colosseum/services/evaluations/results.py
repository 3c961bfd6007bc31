"""An evaluation's results, worked out from its stored runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from colosseum.errors import Refusal, quoted
from colosseum.games.protocol import Json
from colosseum.games.spec import EvalSpec, Scored
from colosseum.phrases import phrase
from colosseum.services.accounts import keys
from colosseum.services.arena import Arena
from colosseum.services.evaluations import statistics, suites
from colosseum.services.evaluations.episodes import Journal, plan_of, points_of
from colosseum.services.evaluations.plan import PRICES, Plan
from colosseum.services.evaluations.statistics import Estimate
from colosseum.services.runs import plays
from colosseum.services.runs.plays import Play
from colosseum.store import entries, evaluations, events, players, runs
from colosseum.store.evaluations import Episode, Evaluation, Usage
from colosseum.store.events import Event
from colosseum.store.players import Player

INTERVAL = ("score", "ci_low", "ci_high", "perfect_share", "perfect_low", "perfect_high")
_NAMES: tuple[Callable[[Evaluation], str], ...] = (  # In the order that they are tried.
    lambda each: str(each.id),
    lambda each: each.name,
    lambda each: each.name.removeprefix("bot:"),
    lambda each: plan_of(each).model or "",
)


@dataclass
class Results:
    arena: Arena
    evaluation: Evaluation
    plan: Plan
    episodes: list[Episode]

    @property
    def eval_spec(self) -> EvalSpec:
        return self.plan.spec.eval_spec

    @property
    def top_score(self) -> int:
        return self.eval_spec.top_score

    @property
    def title(self) -> str:
        """Its name, with whatever tells it from another set-up of the same model."""
        if self.owner:  # Its name is the label, which anyone may choose.
            return ": ".join(filter(None, (self.owner.name or "A visitor", self.evaluation.name)))
        setup = "" if self.plan.label else self.plan.setup
        return f"{self.evaluation.name} ({setup})" if setup else self.evaluation.name

    @cached_property
    def owner(self) -> Player | None:
        """The player who took it, if it is a hosted one."""
        with self.arena.database.read() as sql:
            entry = entries.get(sql, self.evaluation.id)
            return players.get(sql, entry.owner_id) if entry else None

    @cached_property
    def event(self) -> Event | None:
        """The event that it is an entry of, if any."""
        with self.arena.database.read() as sql:
            entry = entries.get(sql, self.evaluation.id)
            return events.find(sql, id=entry.event_id) if entry and entry.event_id else None

    @property
    def is_sealed(self) -> bool:
        """Whether its seed must stay secret."""
        return self.evaluation.origin == "hosted" and not self.evaluation.published

    @property
    def path(self) -> str:
        return f"/eval/{self.evaluation.id}?token={token(self.arena, self.evaluation)}"

    @property
    def is_complete(self) -> bool:
        return len(self.scored) == len(self.episodes)

    @cached_property
    def scored(self) -> dict[int, Episode]:
        return {each.position: each for each in self.episodes if each.score is not None}

    @cached_property
    def plays(self) -> dict[int, Play]:
        """The run of each scored episode that has one."""
        with self.arena.database.read() as sql:
            player = players.get(sql, self.evaluation.player_id)
            found = {position: runs.get(sql, e.run_id) for position, e in self.scored.items()}
        return {n: plays.load(self.arena, player, run) for n, run in found.items() if run}

    @cached_property
    def by_map(self) -> dict[str, list[Episode]]:
        """Each proven map's episodes, under a key that is the same for it in any evaluation."""
        return self._grouped(each for each in self.episodes if each.proven)

    @cached_property
    def by_unproven_map(self) -> dict[str, list[Episode]]:
        """The same for the levels that are just solved or not, and stay out of the score."""
        return self._grouped(each for each in self.episodes if not each.proven)

    def _grouped(self, episodes: Iterable[Episode]) -> dict[str, list[Episode]]:
        maps = defaultdict(list)
        for episode in episodes:
            maps[repr((episode.label, suites.identity(self.arena, episode.task)))].append(episode)
        return dict(maps)

    def name_of(self, episode: Episode) -> str:
        return episode.label + (f", play {episode.epoch}" if self.plan.epochs > 1 else "")

    def replay_path(self, position: int) -> str | None:
        if (play := self.plays.get(position)) is None:
            return None
        query = "" if self.evaluation.published else f"?token={plays.token(self.arena, play.run)}"
        return f"/run/{play.run.id}{query}"

    def transcript(self, position: int) -> list[Json]:
        return Journal(self.arena, self.evaluation.id, position).shown()

    def estimate(self, values: Iterable[tuple[int, float]]) -> Estimate:
        """Return the mean of one (tier, value) a map: plays of one map are not independent."""
        return statistics.estimate(values, self.eval_spec.unseen_size)

    def headline(self) -> Json:
        """Return the score, of which there is none until every map has one.

        A mean over some maps could be raised by leaving the hard ones out.
        """
        ended = sum(all(e.score is not None for e in each) for each in self.by_map.values())
        return {
            "id": self.evaluation.id,
            "player": self.evaluation.name or self.title,
            "title": self.title,
            "self_reported": self.evaluation.origin == "imported",
            **(self._interval() if self.is_complete else dict.fromkeys(INTERVAL)),
            "maps": len(self.by_map) * self.eval_spec.maps_each,
            "scored_maps": ended * self.eval_spec.maps_each,
            "perfect": sum(each.score == self.top_score for each in self.episodes),
            "unproven": self.unproven(),
            "epochs": self.plan.epochs,
            "errors": sum(episode.error is not None for episode in self.episodes),
        }

    def unproven(self) -> Json | None:
        """Count the unproven levels, and their plays that have ended or were solved, if any."""
        scores = [each.score for each in self.episodes if not each.proven]
        counts = {"ended": len(scores) - scores.count(None), "solved": sum(map(bool, scores))}
        return (
            {"maps": len(self.by_unproven_map), "plays": len(scores), **counts} if scores else None
        )

    def entry_figures(self) -> Json:
        """Return what a board shows, with 0 for what is unplayed. A puzzle of many maps is one."""
        scores = [each.score or 0.0 for each in self.episodes if each.proven]
        unproven = [each.score for each in self.episodes if not each.proven]
        return self._interval() | {
            "solved": sum(map(bool, scores)),
            "perfect": scores.count(self.top_score),
            "unproven_maps": len(unproven),
            "unproven_solved": sum(map(bool, unproven)),
            "ended": len(self.scored),
            "seconds": round(sum(each.seconds for each in self.episodes), 2),
        }

    def _interval(self) -> Json:
        """Return the score and the per cent of perfect plays, each with its interval."""
        if not (maps := self.by_map.values()):
            return dict.fromkeys(INTERVAL)
        score = self.estimate((each[0].tier, mean_score(each)) for each in maps)
        perfect = statistics.estimate(
            ((each[0].tier, self.perfect_share(each)) for each in maps), 100
        )
        figures = (
            score.value,
            *score.interval(0, self.top_score),
            perfect.value,
            *perfect.interval(0, 100),
        )
        return {name: round(x, 2) for name, x in zip(INTERVAL, figures, strict=True)}

    def perfect_share(self, plays_of_a_map: Iterable[Episode]) -> float:
        """Return the per cent of them that reached the top score."""
        return 100 * fmean(each.score == self.top_score for each in plays_of_a_map)

    def summary(self) -> Json:
        states = {position: play.state for position, play in self.plays.items()}
        scored = [
            Scored(e.tier, e.score or 0.0, states.get(n))
            for n, e in self.scored.items()
            if e.proven
        ]
        endings = Counter(episode.ending for episode in self.scored.values())
        counts = {
            "plays": len(scored) * self.eval_spec.maps_each,
            "endings": dict(endings.most_common()),
        }
        return self.headline() | self.eval_spec.summarise(scored) | counts | self.usage()

    def usage(self) -> Json:
        """Return the turns, tokens, time and cost of all its episodes."""
        counted = (name for name in Usage._fields if name != "cost")
        sums = {name: sum(getattr(each, name) for each in self.episodes) for name in counted}
        costs = [cost for each in self.episodes if (cost := self.cost_of(each)) is not None]
        return sums | {
            "seconds": round(sums["seconds"], 3),
            "seconds_per_turn": round(sums["seconds"] / sums["turns"], 3)
            if sums["turns"]
            else None,
            "cost": round(sum(costs), 6) if costs else None,
        }

    def cost_of(self, episode: Episode) -> float | None:
        """Return an episode's cost at the user's prices, or else at the provider's known ones."""
        sent, cached, received = (getattr(self.plan, name) for name in PRICES)
        if (sent, cached, received) == (None, None, None):
            return episode.cost
        cost = (episode.input_tokens - episode.cached_tokens) * (sent or 0)
        cost += episode.cached_tokens * ((sent or 0) if cached is None else cached)
        return (cost + episode.output_tokens * (received or 0)) / 1e6

    def provenance(self) -> Json:
        names = ("suite_hash", "prompt_version", "rules_version")
        plan = self.plan.model_dump() | ({"seed": "secret"} if self.is_sealed else {})
        return {name: getattr(self.evaluation, name) for name in names} | plan


def mean_score(plays_of_a_map: Iterable[Episode], unplayed: float = 0.0) -> float:
    return fmean(unplayed if each.score is None else each.score for each in plays_of_a_map)


def of(arena: Arena, evaluation: Evaluation) -> Results:
    with arena.database.read() as sql:
        episodes = evaluations.episodes(sql, evaluation.id)
    return Results(arena, evaluation, plan_of(evaluation), episodes)


def find(arena: Arena, id_or_name: str) -> Results:
    """Return the evaluation of that id, or the latest of that label, model or bot; or refuse."""
    text = id_or_name.strip().casefold()
    with arena.database.read() as sql:
        newest_first = evaluations.every(sql)[::-1]
    # Anyone can label a hosted one, so that is found only by its id.
    newest_first = [e for e in newest_first if e.origin != "hosted" or str(e.id) == text]
    for name_of in _NAMES:
        if found := next((each for each in newest_first if name_of(each).casefold() == text), None):
            return of(arena, found)
    message = f"There is no evaluation {quoted(id_or_name)}. `colosseum evals list` shows them."
    raise Refusal("unknown_evaluation", message, 404)


def open_report(arena: Arena, evaluation_id: int, offered_token: str | None) -> Results:
    """Return a published report, or the one that the token is for. Others look like none at all."""
    with arena.database.read() as sql:
        found = evaluations.get(sql, evaluation_id)
        is_shown = (
            found and found.published and players.get(sql, found.player_id).status == "active"
        )
    if found is None or not (is_shown or has_token(arena, found, offered_token)):
        message = phrase("There is no published report at this address.")
        raise Refusal("unknown_evaluation", message, 404)
    return of(arena, found)


def published(arena: Arena) -> list[list[Results]]:
    """Return the published evaluations by suite, since only scores on the same maps compare."""
    with arena.database.read() as sql:
        listed = evaluations.published_by_operator(sql)
    by_suite: dict[str, list[Results]] = {}
    for evaluation in listed:
        by_suite.setdefault(evaluation.suite_hash, []).append(of(arena, evaluation))
    return list(by_suite.values())


def problems(arena: Arena) -> Iterator[str]:
    """Yield the scores that do not follow from their runs."""
    with arena.database.read() as sql:
        every = evaluations.every(sql)
    for report in (of(arena, evaluation) for evaluation in every):
        for position, episode in report.scored.items():
            play = report.plays.get(position)
            if episode.score != (points_of(play) if play else 0):
                yield f"evaluation {report.evaluation.id}, {episode.label}: its score is wrong"
        with arena.database.read() as sql:
            entry = entries.get(sql, report.evaluation.id)
        if entry and entry.has_figures and entry != entry._replace(**report.entry_figures()):
            yield f"evaluation {entry.id}: its place on the board does not follow from its maps"


def has_token(arena: Arena, evaluation: Evaluation, offered: str | None) -> bool:
    return keys.matches(offered, token(arena, evaluation))


def token(arena: Arena, evaluation: Evaluation) -> str:
    return arena.sign("report", f"{evaluation.id}/{evaluation.created_at}")
