"""Both games' screens, as a reader of Chinese plays them."""

import re

from tests.support.client import MONDAY, solution
from tests.support.person import Person


def in_chinese(arena):
    person = Person(arena, "小明")
    person.http.get("/?lang=zh")
    return person


def share_text(page):
    return re.search(r"<pre>(.*?)</pre>", page.text, re.S)[1].splitlines()


def test_the_share_texts_are_in_the_readers_language(arena):
    person = in_chinese(arena)
    steps = len(solution(person.state()))
    title, result, attempt, _ = share_text(person.solve())
    assert title == f"Agent Colosseum 推箱子 {MONDAY}"
    assert result.startswith(f"🟩🟩🟩🟩🟩 {steps} 步，最优 {steps} 步，得分 ")
    assert attempt == "第 1 次尝试 · 连续 1 天"

    person.fire()
    title, result, _ = share_text(person.hit())
    assert (title, result) == (f"Agent Colosseum 每日火炮 {MONDAY}", "⬛🎯 4/5 · 连续 1 天")


def test_a_refusal_on_the_board_follows_each_reader(arena):
    for person, refusal in (
        (in_chinese(arena), "没有通往那个格子的安全路线。"),
        (Person(arena, "Ada"), "There is no safe walk to that cell."),
    ):
        tap_on_a_wall = person.open().fields() | {"x": 0, "y": 0}
        assert refusal in person.http.get("/play/look", params=tap_on_a_wall).text
