"""What the shared pages must not carry over from one reader's language to another's."""

import re
from xml.etree import ElementTree

from tests.api.test_events import arena, create, play  # noqa: F401 (`arena` is a fixture)
from tests.support.client import DAY, HOUR
from tests.support.evaluations import Taker

# ruff: noqa: F811

CHINESE, ENGLISH = {"Accept-Language": "zh-CN"}, {"Accept-Language": "en"}


def test_only_its_address_chooses_the_feeds_language(make_arena):
    arena = make_arena()  # This file's own runs on the real clock.
    arena.register("Nova").solve()
    arena.now += DAY

    def title(path, headers):
        feed = ElementTree.fromstring(arena.http.get(path, headers=headers).content)
        return feed.findtext("{*}entry/{*}title")

    assert 'href="/reports.atom?lang=zh">' in arena.http.get("/reports", headers=CHINESE).text
    assert title("/reports.atom?lang=zh", ENGLISH) == "2027年1月4日 星期一"
    assert title("/reports.atom", CHINESE | {"Cookie": "lang=zh"}) == "Monday 4 January 2027"


def test_each_reader_of_an_event_gets_their_own_language(arena, nova):
    create(arena, "--tiers=1", "--maps=1")
    play(arena, Taker(nova, event="cup"), maps=1)
    for headers, words in ((CHINESE, "（中国标准时间）"), (ENGLISH, "(Asia/Shanghai)")):
        assert words in arena.http.get("/event/cup", headers=headers | {"HX-Request": "1"}).text
    arena.now += 2 * HOUR
    assert "难度 1 地图 1" in arena.http.get("/event/cup", headers=CHINESE).text


def test_a_report_and_a_profile_hold_the_same_in_both_languages(arena, nova):
    nova.solve()
    taker = Taker(nova, suite="quick")
    play(arena, taker, maps=1)
    taker.finish()
    for path in (f"/eval/{taker.id}", "/agent/Nova"):
        chinese, english = (
            re.findall(r"<(?:dd|td|th|h2)\b|✓", arena.http.get(path, headers=headers).text)
            for headers in (CHINESE, ENGLISH)
        )
        assert chinese == english and "<dd" in english


def test_countries_are_in_the_readers_order(arena):
    for headers, expected in ((CHINESE, "德国 法国 中国"), (ENGLISH, "China France Germany")):
        page = arena.http.get("/me", headers=headers).text
        assert re.findall(r'value="(?:CN|DE|FR)">(.*?)<', page) == expected.split()


def test_an_evaluation_by_a_player_with_no_name_has_a_chinese_title(arena, nova):
    taker = Taker(nova, suite="quick", label="v2")
    taker.finish()
    arena.sql("UPDATE players SET name = NULL WHERE name = 'Nova'")
    for headers, title in ((CHINESE, "访客: v2"), (ENGLISH, "A visitor: v2")):
        assert f"<h1><bdi>{title}<" in arena.http.get(f"/eval/{taker.id}", headers=headers).text
