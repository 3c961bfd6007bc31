"""What a person's Sokoban pages keep in view: the day's best, the hour after midnight, progress."""

import json
import re

import pytest

from colosseum.services.admin import housekeeping
from colosseum.services.runs import allowance
from tests.support.cli import colosseum
from tests.support.client import DAY, HOUR, MONDAY, dead_end, level_of, moment, solution
from tests.support.client import there_and_back as detour
from tests.support.person import Person

TEN_PAST = moment("2027-01-05 00:10")
TWO_LEVELS = "######\n#@ $.#\n######\n\n#######\n#@  $.#\n#######"


def best_card(page):
    return re.search(r'<section class="card best">.*?</section>', page.text, re.S)[0]


def again(person):
    person.http.post("/play/again")
    return person.open()


def test_the_days_best_stays_through_a_new_attempt_a_loss_and_a_worse_win(arena):
    person = Person(arena)
    start = person.state()
    card = best_card(person.solve())
    ((steps, score),) = arena.sql("SELECT steps, score FROM runs")
    for text in (f"Score {score}", "#1", f"{steps} steps, optimum", "Attempt 1", "Choose a name"):
        assert text in card
    assert 'href="/leaderboard?who=people"' in card
    assert best_card(again(person).page) == card
    assert best_card(person.send(moves=dead_end(level_of(start)))) == card
    worse = again(person).send(moves=detour(level_of(start)) + solution(start))
    assert "2 over the optimum" in worse.text and best_card(worse) == card
    assert person.state()["promo"]["board_url"].endswith("/leaderboard?who=people")


@pytest.mark.parametrize("command", ["ban", "hide"])
def test_a_player_who_is_off_the_boards_is_not_sent_to_them(arena, command):
    person = Person(arena, "Ada")
    person.solve()
    colosseum(arena.folder, "player", command, "Ada", "--reason", "a test")
    page = person.open().page
    assert "on no board" in best_card(page) and "Rank" not in page.text
    assert ("Try again" in page.text) == (command == "hide")


def test_a_run_finished_after_midnight_belongs_to_its_own_day(arena, nova):
    person, moves = Person(arena, "Ada"), solution(nova.state())
    person.open().send(command="resign")
    again(person).send(moves=moves[0])
    nova.move(moves[0])
    arena.now = TEN_PAST
    assert "yesterday's run" in person.open().page.text

    page = person.send(moves=moves[1:])
    assert "Monday 4 January" in best_card(page) and "#1" in best_card(page)
    assert "2 <small>of 3" in page.text and "Try again" not in page.text
    assert set(re.findall(r'"/leaderboard(.*?)"', page.text)) == {f"?who=people&amp;date={MONDAY}"}
    assert f"Your run of {MONDAY} was solved" in person.open().page.text

    end = nova.move(moves[1:])
    assert (end["promo"]["standing"], end["remaining_attempts_today"]) == (1, 3)
    assert "Nova" in arena.get(end["promo"]["board_url"]).text
    assert nova.state(run_id=end["run_id"])["promo"] == end["promo"]
    assert nova.state()["promo"]["standing"] is None


def test_an_expired_run_is_reported_until_the_next_begins(arena):
    person = Person(arena).open()
    person.send(moves=solution(person.state())[0])
    arena.now = TEN_PAST + HOUR
    assert f"Your run of {MONDAY} expired" in person.open().page.text
    person.send(moves=solution(person.state())[0])
    assert "Your run of" not in person.open().page.text


def test_undo_takes_back_only_what_lost_the_run(arena, nova):
    moves = solution(nova.state(mode="practice", tier=3, seed="x"))
    person = Person(arena).open("/practice?tier=3&seed=x")
    person.send(moves=moves[:3])
    assert "Carry on" in person.send(command="resign").text
    assert 'id="steps">3<' in person.send(command="undo").text
    person.send(moves=moves[3:])
    assert "Perfect" in person.send(command="undo").text


def test_practice_shows_progress_for_as_long_as_it_says(arena, nova):
    colosseum(arena.folder, "levels", "import", "-", "--name=tiny", stdin=TWO_LEVELS)
    moves, person = solution(nova.state(mode="practice", tier=3, seed="x")), Person(arena)
    for _ in range(2):
        person.open("/practice?pack=tiny&level=1").send(moves="rr")
        person.open("/practice?tier=3&seed=x").send(moves=moves)
    person.open("/practice?pack=tiny&level=2").send(moves="r")
    person.open("/practice?tier=3&seed=x").send(moves=moves[:2])

    menu, pack = (person.http.get(path).text for path in ("/practice", "/practice?pack=tiny"))
    assert "✓ 1 solved" in menu and "1 of 2 solved" in menu and "1 of 2 solved" in pack
    assert re.search("Level 1.*✓ Perfect.*Level 2.*Unfinished", pack, re.S)
    waiting = re.findall(r'href="(.*?)".* · (\d+) steps? in<', menu)
    assert [steps for _, steps in waiting] == ["2", "1"]
    for path, steps in waiting:
        assert f'id="steps">{steps}<' in person.open(path.replace("&amp;", "&")).page.text
    assert "solved" not in arena.get("/practice").text

    assert f"kept for {allowance.DAYS} days" in menu
    for wait, is_kept in ((allowance.DAYS * DAY - HOUR, True), (2 * HOUR, False)):
        arena.now += wait
        housekeeping.tidy(arena.core)
        assert ("1 of 2 solved" in person.http.get("/practice").text) == is_kept


def test_an_address_shows_a_result_only_to_its_player_and_on_its_map(arena):
    colosseum(arena.folder, "levels", "import", "-", "--name=tiny", stdin=TWO_LEVELS)
    person = Person(arena).open("/practice?pack=tiny&level=1")
    person.send(moves="rr")
    assert "Next level" in person.http.get("/practice?pack=tiny&level=1&run=1").text
    assert 'id="steps">0<' in person.http.get("/practice?pack=tiny&level=2&run=1").text
    assert 'id="steps">0<' in arena.get("/practice?pack=tiny&level=1&run=1").text


def test_a_replay_judges_only_the_steps_that_counted(arena, nova):
    start = nova.state(mode="practice", tier=3, seed="x")
    out, back = detour(level_of(start))
    nova.move(out)
    nova.retrace()
    page = arena.get(nova.move(out + back + solution(start))["replay_url"]).text
    captions = json.loads(re.search("data-captions='(.*?)'", page)[1])
    assert captions[1].endswith("(taken back later)")
    assert captions[2] == "Retrace: back to the start"
    wasted = [str(frame) for frame, caption in enumerate(captions) if "wasted" in caption]
    assert wasted and set(wasted) <= {"3", "4"}
    assert re.findall(r'class="link" data-seek="(\d+)"', page) == wasted
