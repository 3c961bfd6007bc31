"""An evaluation as its pages see it: no runs, no map's seed and no private setting."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_uppercase as LETTERS
from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.phrases import listed, phrase
from colosseum.services.evaluations import results
from colosseum.services.evaluations.plan import PRIVATE
from colosseum.services.evaluations.results import Results
from colosseum.store.evaluations import Episode
from colosseum.store.runs import Run
from colosseum.text import one_line
from colosseum.web import language
from colosseum.web.evaluations.suites import HostedSuite
from colosseum.web.registry import pages_of
from colosseum.web.views import PlayerView
from colosseum.web.vocabulary import in_words, map_name, suite_title
from colosseum.wire.links import event_path

_GOOD_ENDINGS = ("solved", "finished")
_ORIGINS = {"imported": phrase("self-reported"), "hosted": phrase("refereed by this arena")}
# Of a hosted evaluation's settings, those that the arena knows. The rest are the agent's affair.
_REFEREES_SETTINGS = ("game", "suite", "seed", "rules_version", "suite_hash")


class HostedView(NamedTuple):
    """What a hosted evaluation adds."""

    owner: PlayerView
    has_profile: bool
    board_path: str
    event: str | None  # Its name.
    sealed: bool

    @classmethod
    def of(cls, report: Results) -> "HostedView | None":
        if (owner := report.owner) is None:
            return None
        has_profile = bool(owner.name) and owner.status == "active"
        event, plan = report.event.name if report.event else None, report.plan
        path = event_path(event) if event else HostedSuite.of(plan.game, plan.suite).board_path
        return cls(PlayerView.of(owner), has_profile, path, event, report.is_sealed)


class EpisodeView(NamedTuple):
    position: int
    name: str
    outcome: str
    score: float | None
    failed: bool  # By the player's own doing, so never one that is unplayed.
    turns: int
    unreadable: int
    ended: bool
    proven: bool  # If not, it has no score.

    @classmethod
    def of(cls, report: Results, episode: Episode) -> "EpisodeView":
        return cls(
            episode.position,
            map_name(one_line(report.name_of(episode))),
            _outcome(report, episode),
            episode.score if episode.proven else None,
            _failed(episode),
            episode.turns,
            episode.unreadable,
            episode.score is not None,
            episode.proven,
        )


class EvaluationView(NamedTuple):
    suite_name: str
    origin: str
    top_score: int
    published: bool
    settings: Json
    summary: Json
    episodes: list[EpisodeView]
    template: str  # Draws the overview.
    hosted: HostedView | None

    @classmethod
    def of(cls, report: Results) -> "EvaluationView":
        summary = report.summary()
        endings = {in_words(ending): count for ending, count in summary["endings"].items()}
        return cls(
            suite_name(report),
            _origin(report),
            report.top_score,
            report.evaluation.published,
            _settings(report),
            summary | {"title": _title(report), "cost": _cost(summary), "endings": endings},
            [EpisodeView.of(report, episode) for episode in report.episodes],
            pages_of(report.plan.game).evaluation_template,
            HostedView.of(report),
        )


class Entry(NamedTuple):
    """One of several evaluations on a page."""

    mark: str  # Stands for it where its title would not fit.
    title: str  # Unlike any other on the page.
    path: str
    origin: str
    is_bot: bool
    failures: int
    figures: Json  # Its headline and usage.

    @property
    def cost_per_map(self) -> float | None:
        """Its cost for one play of one map, which compares across sizes and epochs."""
        cost, plays = self.figures["cost"], self.figures["maps"] * self.figures["epochs"]
        plays += (self.figures["unproven"] or {}).get("plays", 0)
        return None if cost is None else float(cost / plays)


class PlayedIn(NamedTuple):
    """A run's place in an evaluation."""

    id: int
    title: str
    suite_name: str
    origin: str
    episode: EpisodeView
    stopped: str | None
    report_path: str | None
    transcript_path: str | None
    hosted: HostedView | None

    @classmethod
    def of(cls, report: Results, episode: Episode, run: Run, with_links: bool) -> "PlayedIn":
        return cls(
            report.evaluation.id,
            _title(report),
            suite_name(report),
            _origin(report),
            EpisodeView.of(report, episode),
            why_stopped(episode, run),
            path_of(report) if with_links else None,
            transcript_path(report, episode.position) if with_links else None,
            HostedView.of(report),
        )


def entries(reports: Sequence[Results], elsewhere: Iterable[Results] = ()) -> list[Entry]:
    """Return an entry for each, in order. Equal titles, here or `elsewhere`, get their ids."""
    titles = [_title(report) for report in reports]
    uses = Counter([*titles, *(_title(report) for report in elsewhere)])
    return [
        _entry(report, place, f"{title} #{report.evaluation.id}" if uses[title] > 1 else title)
        for place, (report, title) in enumerate(zip(reports, titles, strict=True))
    ]


def why_stopped(episode: Episode, run: Run) -> str | None:
    """Return why the evaluation stopped a run, or None if the game's rules ended it."""
    if episode.ending is None or episode.ending in (run.reason, run.status):
        return None
    if episode.ending == "given_up":
        return phrase("It was given up: the evaluation ended before this run did.")
    return phrase("It was stopped: %(why)s.", why=in_words(episode.ending))


def path_of(report: Results, below: str = "") -> str:
    """Return the address of a report, or of a page below it. Only an unlisted one has a token."""
    evaluation = report.evaluation
    query = "" if evaluation.published else f"?token={results.token(report.arena, evaluation)}"
    return f"/eval/{evaluation.id}{below}{query}"


def transcript_path(report: Results, position: int) -> str:
    return path_of(report, f"/transcript/{position}")


def suite_name(report: Results) -> str:
    plan = report.plan
    if report.event:
        return phrase("%(game)s, event %(name)s", game=plan.spec.title, name=report.event.name)
    title, tiers = suite_title(plan.spec.title, plan.suite), listed(map(str, plan.tiers))
    return phrase("%(suite)s, tiers %(tiers)s", suite=title, tiers=tiers) if tiers else title


def public(settings: Json) -> Json:
    """Return the settings, but for what may tell of the operator's provider."""
    return {name: value for name, value in settings.items() if name not in PRIVATE}


def _title(report: Results) -> str:
    """Return its title on one line. A player with no name is called so in the reader's language."""
    if report.owner is None or report.owner.name:
        return one_line(report.title)
    parts = language.say(phrase("A visitor")), report.evaluation.name
    return one_line(": ".join(filter(None, parts)))


def _settings(report: Results) -> Json:
    settings = public(report.provenance())
    return {name: settings[name] for name in _REFEREES_SETTINGS} if report.owner else settings


def _entry(report: Results, place: int, title: str) -> Entry:
    rounds, letter = divmod(place, len(LETTERS))
    usage, is_bot = report.usage(), bool(report.plan.bot)
    return Entry(
        LETTERS[letter] * (rounds + 1),
        title,
        path_of(report),
        _origin(report),
        is_bot,
        sum(map(_failed, report.episodes)),
        report.headline() | usage | {"cost": 0.0 if is_bot else _cost(usage)},
    )


def _cost(usage: Json) -> float | None:
    """Return the cost, unless it is unknown or an imported file's prices make nonsense of it."""
    cost: float | None = usage["cost"]
    return cost if cost is not None and 0 <= cost < math.inf else None


def _origin(report: Results) -> str:
    return _ORIGINS.get(report.evaluation.origin, phrase("run by this arena"))


def _failed(episode: Episode) -> bool:
    return episode.score is not None and (episode.score == 0 or episode.ending not in _GOOD_ENDINGS)


def _outcome(report: Results, episode: Episode) -> str:
    if episode.score is not None:
        return in_words(episode.ending or "")
    if report.evaluation.origin == "hosted":
        return phrase("being played") if episode.run_id else phrase("not opened yet")
    if report.evaluation.origin == "imported":
        return phrase("missing from the file")
    return phrase("stopped by a provider error") if episode.error else phrase("not played")
