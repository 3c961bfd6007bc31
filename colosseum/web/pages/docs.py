"""The quick start, and the manual, served from the same Markdown as the repository shows."""

import re
from functools import cache
from typing import NamedTuple

from flask import Blueprint, Response, abort
from markdown_it import MarkdownIt
from markupsafe import Markup

from colosseum.resources import resource
from colosseum.web import connecting, context
from colosseum.web.templating import page

blueprint = Blueprint("docs", __name__)


class Document(NamedTuple):
    title: str
    html: Markup


@blueprint.get("/docs")
def quick_start() -> Response:
    lines = connecting.page_values(context.person_caller().base_url)
    return page("docs.html", name="API", pages=_pages(), quick_start=True, **lines)


@blueprint.get("/docs/<name>.md")
def docs(name: str) -> Response:
    pages = _pages()
    if name not in pages:
        abort(404)
    return page("docs.html", name=name, pages=pages, quick_start=False)


@cache
def _pages() -> dict[str, Document]:
    files = sorted(resource("docs").glob("*.md"))
    texts = {file.stem: file.read_text(encoding="utf-8") for file in files}
    return {
        name: Document(text.partition("\n")[0].lstrip("# "), _html(text))
        for name, text in texts.items()
    }


def _html(text: str) -> Markup:
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    html = re.sub(r'href="(\w+\.md)', r'href="/docs/\1', html)
    html = re.sub(
        r"<h2>([\w ]+)", lambda m: f'<h2 id="{m[1].lower().replace(" ", "-")}">{m[1]}', html
    )
    html = re.sub(r"(?s)<table>.*?</table>", lambda table: _with_whole_words(table[0]), html)
    # A wide table scrolls by itself, and takes the focus so that a keyboard can scroll it.
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    return Markup(html.replace("</table>", "</table></div>"))


def _with_whole_words(html: str) -> str:
    """Let code wrap only at its spaces: a browser would also break `--game` after a hyphen."""

    def bound(code: re.Match[str]) -> str:
        return re.sub(r"\S+", r'<span class="nowrap">\g<0></span>', code[0])

    return re.sub(r"(?<=<code>)[^<]+", bound, html)
