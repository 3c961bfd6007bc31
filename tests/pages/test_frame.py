"""What surrounds every page: the menu, the language switch and the footer."""

import html
import re

import pytest

from colosseum.config import read_settings
from colosseum.errors import Refusal
from tests.support.cli import colosseum
from tests.support.client import DAY, NOON

FILING = {"footer": "京ICP备00000000号 <b>", "footer_url": "https://beian.miit.gov.cn/"}


def switch(browser, page):
    link = html.unescape(re.search(r'href="([^"]*)" lang="\w+" hreflang', page.text)[1])
    return browser.get(page.url.join(link))


def language(page):
    return re.search('<html lang="(.*?)"', page.text)[1]


def footer(page):
    return re.search("(?s)<footer>.*</footer>", page.text)[0]


def test_the_menu_or_footer_leads_to_every_page_of_the_sitemap(arena):
    frame = re.sub("(?s)<main.*</main>", "", arena.get("/docs").text)
    linked = set(re.findall('href="(/[^"]*)"', frame))
    listed = set(re.findall("<loc>http://localhost(.*?)</loc>", arena.get("/sitemap.xml").text))
    assert listed - linked == {"/arena/play"}  # Both /arena and /practice lead there.


def test_an_event_can_be_found_before_during_and_after(arena):
    assert "no event yet" in arena.get("/events").text
    times = "--starts=2098-01-01 10:00", "--ends=2098-01-02 10:00"
    colosseum(arena.folder, "event", "create", "cup", "--tiers=1", "--maps=1", *times)
    ((starts,),) = arena.sql("SELECT starts_at FROM events")
    for moment, heading in ((NOON, "Coming up"), (starts, "On now"), (starts + DAY, "Past events")):
        arena.now = moment
        page = arena.get("/events").text
        assert re.findall("<h2>(.*?)</h2>", page) == [heading] and 'href="/event/cup"' in page


@pytest.mark.parametrize(
    "address", ["/", "/leaderboard?who=people&search=a%26b", "/compare?eval=7&eval=8", "/no/page"]
)
def test_the_switch_keeps_the_page_and_is_remembered(arena, address):
    page = arena.http.get(address)
    for wanted in ("zh", "en"):
        before, page = page, switch(arena.http, page)
        assert (page.status_code, page.url.path) == (before.status_code, before.url.path)
        assert page.url.params == before.url.params.set("lang", wanted)
        assert language(page) == language(arena.get("/docs")) == wanted


@pytest.mark.parametrize(
    ("posted", "shown"),
    [("/me", "/me"), ("/contact", "/contact"), ("/play/act", "/play"), ("/no/page", "/")],
)
def test_the_switch_leads_from_a_refused_form_to_a_page(arena, posted, shown):
    refused = arena.http.post(posted, data={"name": "!"}, headers={"Sec-Fetch-Site": "cross-site"})
    page = switch(arena.http, refused)
    assert refused.is_client_error
    assert (page.status_code, page.url.path, language(page)) == (200, shown, "zh")


def test_a_chinese_page_says_who_translated_it(arena):
    assert "model" not in footer(arena.get("/"))
    assert "语言模型翻译" in footer(arena.get("/", lang="zh"))


def test_the_operators_footer_is_text_with_an_optional_link(make_arena):
    text = "京ICP备00000000号 &lt;b&gt;"
    assert f">{text}</p>" in footer(make_arena(footer=FILING["footer"]).get("/"))
    linked = footer(make_arena(**FILING).get("/no/page"))
    assert f'href="https://beian.miit.gov.cn/" rel="noopener">{text}</a>' in linked


@pytest.mark.parametrize(
    ("text", "url"),
    [
        *(
            ("No. 1", url)
            for url in ("javascript:alert(1)", "//a.example", "a.example", "https://")
        ),
        ("", "https://a.example"),
        ("two\nlines", ""),
        ("x" * 201, "https://a.example"),
    ],
)
def test_a_bad_footer_is_refused_at_start(text, url):
    with pytest.raises(Refusal, match=r"COLOSSEUM_FOOTER\w* is .* It must be"):
        read_settings({"COLOSSEUM_FOOTER": text, "COLOSSEUM_FOOTER_URL": url})
