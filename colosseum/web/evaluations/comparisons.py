"""Two or more evaluations, as the page that compares them sees them."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from colosseum.games.protocol import Json
from colosseum.services.evaluations import comparison
from colosseum.services.evaluations.results import Results
from colosseum.web.evaluations import views
from colosseum.web.evaluations.views import Entry, EpisodeView

MOST = 8  # Every two get a verdict, so the page grows with the square of this.
_FIGURES = ("difference", "ci_low", "ci_high", "maps", "maps_to_settle", "missing", "perfect")


class Cell(NamedTuple):
    """How one side did on one map."""

    score: float
    plays: list[tuple[EpisodeView, str | None]]  # Each with the address of its replay.

    @classmethod
    def of(cls, report: Results, label: str, score: float) -> "Cell":
        plays = (episode for episode in report.episodes if episode.label == label)
        return cls(
            score, [(EpisodeView.of(report, e), report.replay_path(e.position)) for e in plays]
        )


class PairView(NamedTuple):
    a: Entry
    b: Entry
    better: Entry | None
    figures: Json
    commands: list[str]  # That would settle it.
    widest: list[tuple[str, Cell, Cell]]

    @classmethod
    def of(cls, a: tuple[Results, Entry], b: tuple[Results, Entry]) -> "PairView":
        (report_a, entry_a), (report_b, entry_b) = a, b
        found = comparison.compare(report_a, report_b)
        widest = [
            (label, Cell.of(report_a, label, row["a"]), Cell.of(report_b, label, row["b"]))
            for row in found["widest"]
            for label in [row["map"]]
        ]
        return cls(
            entry_a,
            entry_b,
            {"a": entry_a, "b": entry_b}.get(found["verdict"]),
            {name: found[name] for name in (*_FIGURES, "unproven")},
            found["commands_to_settle"],
            widest,
        )


class ComparisonView(NamedTuple):
    game: str
    top_score: int
    entries: list[Entry]
    settings: Json  # Those that differ, each with every entry's value.
    pairs: list[PairView]

    @classmethod
    def of(cls, reports: Sequence[Results]) -> "ComparisonView":
        entries = views.entries(reports)
        sides = zip(reports, entries, strict=True)
        return cls(
            reports[0].plan.spec.title,
            reports[0].top_score,
            entries,
            views.public(comparison.differing_settings(list(reports))),
            [PairView.of(a, b) for a, b in combinations(sides, 2)],
        )
