"""An evaluation as its pages see it: no runs, and no map's seed."""

from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.services.evaluations.results import Results
from colosseum.store.evaluations import Episode
from colosseum.web.registry import pages_of

_PRIVATE_SETTINGS = ("base_url", "extra_body")


class EpisodeView(NamedTuple):
    position: int
    label: str
    outcome: str
    score: float | None

    @classmethod
    def of(cls, episode: Episode) -> "EpisodeView":
        ending = "not played" if episode.score is None else (episode.ending or "").replace("_", " ")
        outcome = "provider error" if episode.error else ending
        return cls(episode.position, episode.label, outcome, episode.score)


class EvaluationView(NamedTuple):
    suite_name: str
    top_score: int
    published: bool
    settings: Json
    summary: Json
    episodes: list[EpisodeView]
    template: str  # Draws the overview.

    @classmethod
    def of(cls, results: Results) -> "EvaluationView":
        return cls(
            suite_name(results),
            results.top_score,
            results.evaluation.published,
            public_settings(results),
            results.summary(),
            [EpisodeView.of(episode) for episode in results.episodes],
            pages_of(results.plan.game).evaluation_template,
        )


def suite_name(results: Results) -> str:
    plan = results.plan
    tiers = f", tiers {', '.join(map(str, plan.tiers))}" if plan.tiers else ""
    return f"{plan.spec.title}, {plan.suite}{tiers}"


def public_settings(results: Results) -> Json:
    """Return how the evaluation was run, but for what may tell of the operator's provider."""
    return {k: v for k, v in results.provenance().items() if k not in _PRIVATE_SETTINGS}
