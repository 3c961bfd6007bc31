"""An evaluation's report as one HTML file, with every replay and transcript inside."""

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from colosseum.resources import resource
from colosseum.services.evaluations.results import Results
from colosseum.services.play.replays import Replay
from colosseum.text import printable
from colosseum.web import jinja
from colosseum.web.evaluations import EvaluationView
from colosseum.web.registry import pages_of


def render(report: Results) -> str:
    """Return the report's HTML, which needs no server and no other file."""
    pages = pages_of(report.plan.game)
    environment = Environment(loader=FileSystemLoader(resource("templates")), autoescape=True)
    jinja.configure(environment)
    html = environment.get_template("evals/standalone.html").render(
        evaluation=EvaluationView.of(report),
        sprites=pages.sprites_template,
        errors={episode.position: episode.error for episode in report.episodes},
        timelines={n: pages.timeline(Replay(play, {}, True)) for n, play in report.plays.items()},
        transcripts=[report.transcript(episode.position) for episode in report.episodes],
        inline=lambda name: Markup((resource("static") / name).read_text(encoding="utf-8")),
    )
    return printable(html)
