"""Whatever a person reads is in their language, and whatever a program reads is in English."""

import io
import re
import shlex
from collections import Counter

import pytest
from babel.messages.catalog import Catalog
from babel.messages.frontend import CommandLineInterface
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po
from PIL import Image, ImageChops

from colosseum.games import card
from colosseum.web.errors import _FOR_PEOPLE
from tests.support import english
from tests.support.client import DAY, ROOT
from tests.support.mcp import call
from tests.support.walk import everything, finish_runs, visit_what_needs_setting_up

CATALOG = ROOT / "colosseum/translations/zh/LC_MESSAGES/messages.po"
ENGLISH_TEMPLATES = {"evals/standalone.html"}  # A command writes it.
# Literals that are pasted into a prompt or a README, or that a script reads.
MEANT_IN_ENGLISH = (
    *("Read the rules, then play a01", "Colosseum rank", "Colosseum score", "Your agent"),
    *("undo retrace", "… Infinity"),
)
# What users typed on the walk, or name in commands. A title or an option has no room for a mark.
TYPED = {"Nova", "Ada", "Newcomer", "Entrant", "tiny", "greedy", "bracketing", "quick", "standard"}
# The benchmark's rules explain the API's fields and values by name.
API_TERMS = {
    *("angle", "power", "terrain", "shots", "result", "hit", "close", "miss"),
    *("landed", "short", "long"),
}
# Where no page gets a refusal from, and the codes that only commands, the API or MCP can give.
NOT_FOR_PAGES = (
    *("cli/", "envs/", "evals/", "services/admin/", "clock.py", "config.py", "text.py"),
    *("store/backup.py", "store/folder.py", "store/schema.py", "store/swap.py", "web/mcp.py"),
    *("games/sokoban/leveltext.py", "services/community/own_runs.py"),
    *("services/artillery/daily.py", "services/evaluations/episodes.py", "web/loopback.py"),
    *("wire/artillery/operations.py", "wire/sokoban/operations.py"),
    "wire/arguments.py",  # `for_people` has its own words for these.
)
ONLY_FOR_PROGRAMS = {
    *("eval_key_only", "invalid_map_number", "invalid_pack", "invalid_ref", "move_too_fast"),
    *("pack_exists", "unhealthy"),
}
# Those of a code that pages give too.
PROGRAMS_WORDS = ("Rename its holder", "`colosseum evals list`", "no room for more notes")


def assert_none(found, what):
    """Fails with the whole list, which pytest's own comparison would cut short."""
    if found:
        pytest.fail("\n".join([f"{len(found)} {what}:", *sorted(found)]), pytrace=False)


def texts(catalog):
    """Each translation, by its context and its English forms."""

    def forms(value):
        return (value,) if isinstance(value, str) else tuple(value)

    def context(message):  # Babel reads a compiled one as bytes.
        return message.context.decode() if isinstance(message.context, bytes) else message.context

    return {(context(each), forms(each.id)): forms(each.string) for each in catalog if each.id}


def marks(text):
    """The placeholders and the markup, which a translation must keep. `%(x).0s` hides one."""
    placeholders = re.findall(r"%\(\w+\)|%|\{\w+\}", text.replace("%%", ""))
    return set(placeholders), Counter(re.findall(r"</?\w[^>]*>", text))


def catalog_faults(wanted, catalog):
    known = texts(catalog)
    yield from (f"not in the catalog: {key}" for key in texts(wanted).keys() - known)
    yield from (f"obsolete: {key}" for key in (known.keys() - texts(wanted)) | {*catalog.obsolete})
    yield from (f"fuzzy: {each.id}" for each in catalog if each.fuzzy)
    for (_, forms), (chinese, *_) in known.items():
        if not chinese or (chinese in forms and english.english_words(chinese)):
            yield f"not translated: {forms[0]}"
        elif marks(chinese) != marks(forms[-1]):
            yield f"other placeholders or markup: {forms[-1]} → {chinese}"


def read_catalog(path=CATALOG):
    return read_po(io.BytesIO(path.read_bytes()))


def test_the_catalog_translates_every_text_and_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    recipe = (ROOT / "Makefile").read_text().replace("\\\n", "")
    options = shlex.split(re.search(r"pybabel (-q extract .*)\s-o ", recipe)[1])
    CommandLineInterface().run(["pybabel", *options, "-o", str(tmp_path / "all.pot"), "."])
    wanted = read_catalog(tmp_path / "all.pot")
    assert "Not found" in wanted and "API key" in wanted  # From a template, and from a phrase.
    faults = list(catalog_faults(wanted, read_catalog()))
    assert_none(faults, "faults in the catalog (run `make translations`, and translate)")


def test_the_compiled_catalog_is_up_to_date():
    compiled = read_mo(io.BytesIO(CATALOG.with_suffix(".mo").read_bytes()))
    assert texts(compiled) == texts(read_catalog()), "Run `make translations`."


@pytest.mark.parametrize(
    ("entries", "faults"),
    [
        ({"<b>%(n)s</b> left": "还剩 <b>%(n)s</b>"}, []),
        ({}, ["not in the catalog"]),
        ({"<b>%(n)s</b> left": "还剩 <b>%(n)s</b>", "Old": "旧"}, ["obsolete"]),
        ({"<b>%(n)s</b> left": ""}, ["not translated"]),
        ({"<b>%(n)s</b> left": "<b>%(n)s</b> left"}, ["not translated"]),
        ({"<b>%(n)s</b> left": "还剩 <b>%(m)s</b>"}, ["other placeholders or markup"]),
        ({"<b>%(n)s</b> left": "还剩 <b>%(n)s</b>%"}, ["other placeholders or markup"]),
        ({"<b>%(n)s</b> left": "还剩 <b>%(n)s"}, ["other placeholders or markup"]),
    ],
)
def test_each_fault_of_a_catalog_is_found(entries, faults):
    wanted, catalog = Catalog(), Catalog("zh", fuzzy=False)
    wanted.add("<b>%(n)s</b> left", "")
    for text, chinese in entries.items():
        catalog.add(text, chinese)
    assert [fault.partition(":")[0] for fault in catalog_faults(wanted, catalog)] == faults


def test_no_template_has_english_outside_gettext(arena):
    environment = arena.app.jinja_env
    found = [
        f"{name}: {text}"
        for name in set(environment.list_templates(["html"])) - ENGLISH_TEMPLATES
        for text in english.in_template(environment, (ROOT / "templates" / name).read_text())
        if not text.startswith(MEANT_IN_ENGLISH)
    ]
    assert_none(found, "texts outside gettext")


def test_english_is_found_wherever_a_template_has_it(arena):
    source = """
        <p title="one" class="wide card">two {{ _("Fine") }} {% trans %}Fine{% endtrans %}</p>
        <img alt="three"><input placeholder="four" aria-label="five" data-done="Six">
        <p>{{ "seven" if x }}</p>{{ figure("Eight", _("Fine %(x)s", x="Nine")) }}
        <p lang="en"><b>fine</b><br>fine</p><code>fine</code><bdi>fine</bdi>API<p>ten</p>
    """
    found = english.in_template(arena.app.jinja_env, source)
    assert {text.strip("… ").lower() for text in found} == {
        *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    }


def own_words(path):
    """The English that belongs on one page: a manual's title, an event's name, the API's terms."""
    _, section, name, *_ = f"{path}/".split("/")
    if section == "docs" and (manual := ROOT / "docs" / name).is_file():
        return english.english_words(manual.read_text().partition("\n")[0])
    return {"event": {name}, "arena": set() if name else API_TERMS}.get(section, set())


def test_no_page_or_fragment_shows_english_to_a_chinese_reader(make_arena):
    arena, pages = make_arena(rate_limits=False), {}
    open_browser = arena.browser

    def keep(response):
        if response.headers.get("Content-Type", "").startswith("text/html"):
            pages.setdefault(response.read().decode(), response.request.url.path)

    def chinese_browser(**options):
        browser = open_browser(**options)
        browser.headers["Accept-Language"] = "zh-CN"
        browser.event_hooks = {"response": [keep]}
        return browser

    arena.browser, arena.http = chinese_browser, chinese_browser()
    nova = arena.register("Nova")
    ends = finish_runs(arena, nova)
    visit_what_needs_setting_up(arena)
    for _ in ("sealed", "closed"):
        list(everything(arena, nova, ends, pages_only=True))
        arena.now += DAY
    found = {
        text: path
        for html, path in pages.items()
        for text in english.in_html(html, TYPED | own_words(path))
    }
    assert {"/", "/play/act", "/run/1", "/event/sokoban"} <= set(pages.values())
    assert_none([f"{path}: {text[:200]}" for text, path in found.items()], "English texts")


def test_english_is_found_on_an_english_page(arena):
    assert {"Not found", "Home"} <= english.in_html(arena.get("/nowhere").text)


def test_every_refusal_that_a_page_can_show_is_a_phrase():
    package = ROOT / "colosseum"
    sources = {str(each.relative_to(package)): each.read_text() for each in package.rglob("*.py")}
    found = [
        f"{path}: {code}: {text}"
        for path, code, text in english.plain_refusals(sources)
        if not path.startswith(NOT_FOR_PAGES) and code not in {*ONLY_FOR_PROGRAMS, *_FOR_PEOPLE}
        if not any(words in text for words in PROGRAMS_WORDS)
    ]
    assert_none(found, "refusals that are no phrase")


def test_a_plain_refusal_is_found_however_it_is_built():
    source = """
ADVICE = "Try again."
def refuse(cause):
    raise Refusal("passed", sentences(cause, phrase("Fine.")))
def act(x):
    refuse("No.")
    Refusal("literal", "No." if x else phrase("Fine."))
    try_later("constant", sentences(phrase("Fine."), ADVICE))
    message = phrase("Fine.")
    message += phrase("Joined by hand.")
    Refusal("added", message)
    Refusal("formatted", f"{phrase('Fine.')} {x}")
    Refusal("fine", sentences(phrase("Fine."), ""))
"""
    found = {code for _, code, _ in english.plain_refusals({"a.py": source})}
    assert found == {"passed", "literal", "constant", "added", "formatted"}


def test_a_refusal_is_said_in_chinese_and_names_its_argument(arena):
    for path, said in {
        "/nowhere": "这个地址没有页面，请检查是否输错。",
        "/leaderboard?period=week": "“period”的值无效，请检查后重试。",
        f"/leaderboard?search={'x' * 201}": "“search”最多只能有 200 个字符。",
        "/arena/replay": "缺少“map”，请填写后重试。",
        "/arena/play?angle=999&power=1": "“angle”不能是 &#39;999&#39;。请输入 0 到 180 之间的数",
        "/practice?pack=<b>": "没有名为 &#39;&lt;b&gt;&#39; 的关卡包。目前还没有关卡包。",
    }.items():
        assert said in arena.http.get(path, headers={"Accept-Language": "zh"}).text


def language_of(response):
    return re.search(r'<html lang="(.*?)"', response.text)[1]


def test_the_browsers_first_known_language_is_used(arena):
    for accepted, language in {
        "zh-CN,en;q=0.9": "zh",
        "zh-CN,en": "zh",
        "en-GB,zh-CN": "en",
        "zh-TW": "zh",
        "en;q=0.5,ZH-hans;q=0.8": "zh",
        "fr,zh;q=0.1": "zh",
        "zh;q=0": "en",
        "zh;q=0,fr": "en",
        "*": "en",
        "": "en",
        ";;q=,zhx,../zh,zh;q=x": "en",
    }.items():
        response = arena.http.get("/", headers={"Accept-Language": accepted})
        assert language_of(response) == language, accepted
        assert "lang" not in response.cookies


def test_a_chosen_language_is_remembered_and_outranks_the_browsers(arena):
    arena.http.headers["Accept-Language"] = "en"
    visits = ["/?lang=zh", "/play", "/nowhere", "/?lang=junk", "/", "/nowhere?lang=en", "/play"]
    assert [language_of(arena.get(path)) for path in visits] == [*["zh"] * 5, "en", "en"]
    arena.http.headers["Accept-Language"] = "zh"
    assert language_of(arena.get("/")) == "en"


def test_an_open_pages_poll_does_not_undo_a_later_choice(arena):
    arena.get("/?lang=zh")
    assert language_of(arena.http.get("/?lang=en", headers={"X-Page-Language": "en"})) == "en"
    assert language_of(arena.get("/")) == "zh"


def test_programs_are_answered_in_english_whatever_they_send(arena, nova):
    paths = ["/llms.txt?", "/openapi.json?", "/api/nowhere?", "/api/daily/board?period=week&"]
    paths += ["/api/daily/board?date=2099-01-01&", "/api/agent/Nova/badge.svg?"]

    def answers(query=""):
        refused = call(arena, "get_state", api_key=nova.key, mode="practice", pack="absent")
        return [str(refused), *(arena.get(path + query).text for path in paths)]

    in_english = answers()
    assert "There is no pack 'absent'. Packs: none." in in_english[0]
    arena.http.headers["Accept-Language"] = "zh-CN"
    assert language_of(arena.get("/?lang=zh")) == "zh"
    assert answers("lang=zh") == in_english


def test_a_card_follows_its_address_and_no_header(arena, nova):
    path = f"/run/{nova.solve()['run_id']}/preview.png?api_key={nova.key}"
    in_english, in_chinese = (arena.get(path + query).content for query in ("", "&lang=zh"))
    arena.http.headers["Accept-Language"] = "zh"
    arena.get("/?lang=zh")
    assert arena.get(path).content == arena.get(path + "&lang=en").content == in_english
    assert arena.get(path + "&lang=junk").content == in_english != in_chinese


def test_a_card_shows_its_players_name(arena):
    agents = [arena.register(name) for name in ("小明", "小红")]
    cards = {
        arena.get(f"/run/{agent.resign()['run_id']}/preview.png", api_key=agent.key).content
        for agent in agents
    }
    assert len(cards) == 2  # Two boxes for missing letters would look the same.


def test_a_card_has_no_box_for_a_missing_letter():
    for name in ("Nova 2.5_b", "推箱子·高手", "龘龍", "さくら", "민준", "Мария", "Zoë Nguyễn"):
        assert card.writable(name) == name
    assert card.writable("Łukasz Dvořák") == "Lukasz Dvorák"
    assert card.writable("Nova علي") == card.writable("राम") == ""


@pytest.mark.parametrize("name", ["鑫" * 24, "W" * 24, "a long title " * 9])
def test_a_long_name_stays_clear_of_the_picture(name):
    cards = (card.png("", each, [], Image.new("RGB", (9, 3))) for each in (name, ""))
    left, _, right, _ = ImageChops.difference(*(Image.open(io.BytesIO(c)) for c in cards)).getbbox()
    assert 50 < left < 400 < right < 570
