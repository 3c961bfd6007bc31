"""An evaluation's report as one HTML file, with every replay and transcript inside."""

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from colosseum.resources import resource
from colosseum.services.evaluations.results import Results
from colosseum.services.play.replays import Replay
from colosseum.text import printable
from colosseum.web import jinja
from colosseum.web.evaluations import transcripts
from colosseum.web.evaluations.views import EvaluationView, why_stopped
from colosseum.web.registry import pages_of
from colosseum.web.timelines import Timeline


def render(report: Results) -> str:
    """Return the report's HTML, which needs no server and no other file."""
    pages = pages_of(report.plan.game)
    loader = FileSystemLoader(resource("templates"))
    environment = Environment(loader=loader, autoescape=True, extensions=["jinja2.ext.i18n"])
    environment.install_null_translations(newstyle=True)  # type: ignore[attr-defined]
    jinja.configure(environment)
    html = environment.get_template("evals/standalone.html").render(
        evaluation=EvaluationView.of(report),
        sprites=pages.sprites_template,
        errors={episode.position: episode.error for episode in report.episodes},
        timelines={position: _timeline(report, position) for position in report.plays},
        transcripts={e.position: transcripts.of(report, e.position) for e in report.episodes},
        inline=lambda name: Markup((resource("static") / name).read_text(encoding="utf-8")),
    )
    return printable(html)


def _timeline(report: Results, position: int) -> Timeline:
    play = report.plays[position]
    timeline = pages_of(report.plan.game).timeline(Replay(play, {}, True))
    return timeline.stopped_by(why_stopped(report.scored[position], play.run), play)
