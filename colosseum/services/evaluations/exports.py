"""An evaluation as a file, with a row for each episode."""

import json
from collections.abc import Iterator

from colosseum.games.protocol import Json
from colosseum.services.evaluations.results import Results
from colosseum.services.runs import puzzles
from colosseum.store.evaluations import Episode
from colosseum.text import as_csv

_FIRST = ("ending", "error", "turns", "input_tokens", "output_tokens", "seconds")
_LAST = ("epoch", "unreadable", "cached_tokens", "reasoning_tokens")


def as_table(report: Results, base_url: str) -> bytes:
    """Return CSV, with a link to each replay."""
    rows = [
        _row(report, episode) | {"replay_url": path and base_url + path}
        for episode in report.episodes
        for path in [report.replay_path(episode.position)]
    ]
    return as_csv(list(rows[0]), rows)


def as_lines(report: Results) -> Iterator[bytes]:
    """Yield JSONL that another installation can import. It holds no link that opens anything."""
    settings = report.provenance()
    for episode in report.episodes:
        row = _row(report, episode) | {"settings": settings}
        if episode.puzzle_id:  # No seed gives a pack's level.
            row["layout"] = puzzles.get(report.arena, episode.puzzle_id).layout
        yield json.dumps(row | {"transcript": report.transcript(episode.position)}).encode() + b"\n"


def _row(report: Results, episode: Episode) -> Json:
    play = report.plays.get(episode.position)
    return {
        "evaluation": report.evaluation.id,
        "player": report.evaluation.name,
        "map": episode.label,
        "tier": episode.tier or None,
        "score": episode.score if episode.proven else None,
        **{name: getattr(episode, name) for name in _FIRST},
        "steps": play and play.run.steps,
        "optimal": play and report.eval_spec.optimum(play.state),
        "actions": play and play.run.actions,
        **{name: getattr(episode, name) for name in _LAST},
        "setup": report.plan.setup,
        "cost": report.cost_of(episode),
        "fatal_step": play and report.eval_spec.fatal_step(play.state),
        "proven": episode.proven,
        "solved": None if episode.score is None else episode.score > 0,
    }
