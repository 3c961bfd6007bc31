"""Reports, comparisons, transcripts and /models, as a visitor reads them."""

import html
import json
import logging
import re
from itertools import combinations

import pytest

from tests.support.cli import colosseum

SMALL = "--tiers=1", "--maps=2"


@pytest.fixture
def evaluate(arena, provider):
    """Evaluates a stand-in model, or with None a bot, and returns its report's link."""

    def run(model, *options, **checks):
        who = ["--model", model, "--base-url", provider.url] if model else []
        ran = colosseum(arena.folder, "eval", *who, *SMALL, *options, "--json", **checks)
        return "/eval/" + json.loads(ran.stdout)["report_url"].partition("/eval/")[2]

    return run


def words(response):
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def links(response, start):
    return [html.unescape(link) for link in re.findall(f'href="({start}.*?)"', response.text)]


def compare(arena, *names):
    return arena.http.get("/compare", params={"eval": names})


def publish(arena, *ids):
    for each in ids:
        colosseum(arena.folder, "evals", "publish", each)


def import_changed(arena, number, change):
    """Export an evaluation, change each of its rows, and import the file."""
    lines = colosseum(arena.folder, "evals", "export", number).stdout.splitlines()
    file = arena.folder / "changed.jsonl"
    file.write_text("\n".join(json.dumps(change(json.loads(line))) for line in lines))
    colosseum(arena.folder, "evals", "import", file)


def test_a_comparison_says_what_the_command_does_and_its_commands_settle_it(arena, evaluate):
    pair = evaluate("good", "--temperature=0"), evaluate("quitter")
    found = json.loads(colosseum(arena.folder, "compare", 1, 2, "--json").stdout)
    page = compare(arena, *pair)
    lead = "A − B = {difference:+.1f} (95%: {ci_low:+.1f} to {ci_high:+.1f})".format(**found)
    for said in (
        lead,
        "Too close to call",
        "temperature0.0not set",
        "Tokens in200",
        "Tokens out20",
    ):
        assert said in words(page)
    replays = [words(arena.get(link)) for link in links(page, "/run/")]
    assert ["Solved in" in replay for replay in replays] == [True, False] * 2
    assert all("Back to the report" in replay for replay in replays)

    publish(arena, 1)
    for command in re.findall(
        r"colosseum (evals? (?:un|--res).*)",
        html.unescape(compare(arena, *pair).text.replace("<", "\n")),
    ):
        colosseum(arena.folder, *command.split())
    assert "good (temperature 0) is better" in words(compare(arena, *pair[::-1]))


def test_only_what_a_visitor_can_open_is_compared(arena, evaluate):
    first, second, elsewhere = evaluate("good"), evaluate("quitter"), evaluate("good", "--seed=x")
    for names, status, cause in [
        ((first, "2"), 404, "no published report"),
        ((first, first.replace("/1?", "/2?")), 404, "no published report"),
        ((first, first, ""), 400, "from 2 to 8"),
        ((first, second) * 5, 400, "from 2 to 8"),
        ((first, "good"), 400, "neither"),
        ((first, "http://["), 400, "neither"),
        ((first, elsewhere), 400, "different suites"),
    ]:
        refused = compare(arena, *names)
        assert refused.status_code == status and cause in refused.text, names
    assert compare(arena, first, f" http://127.0.0.1:8000{second}#plays ").is_success

    publish(arena, 2)
    assert "another arena" in compare(arena, first, "https://arena.example/eval/2").text
    for page in (compare(arena, first, 2), arena.get(first), arena.get("/models")):
        assert page.is_success and second.partition("=")[2] not in page.text
    assert first.partition("=")[2] not in arena.get("/eval/2").text


def test_a_comparisons_tokens_stay_out_of_the_servers_log(arena, evaluate, caplog):
    link = evaluate("good")
    logging.getLogger("gunicorn.access").error("GET %s", compare(arena, link, link).url)
    assert "GET http://localhost/compare?eval=" in caplog.text
    assert link.partition("=")[2] not in caplog.text


def test_setups_are_told_apart_and_private_settings_stay_private(arena, evaluate, provider):
    evaluate("good"), evaluate("good"), evaluate("good", '--extra-body={"route": "hidden-pool"}')
    evaluate(None, "--bot=greedy")
    publish(arena, 4, 1, 2, 3)
    pages = [arena.get("/models"), compare(arena, 1, 2, 3, 4), arena.get("/eval/4")]
    for page in pages:
        assert all(title in words(page) for title in ("good #1", "good #2", "good (options "))
    report = arena.get("/eval/3")
    pages += [report, *map(arena.get, links(report, "/run/") + links(report, "/eval/3/"))]
    for secret in ("token=", "hidden-pool", provider.url, "extra body", "base url"):
        assert not any(secret in page.text for page in pages)


def test_one_title_in_two_suites_gets_its_ids(arena, evaluate):
    evaluate("good"), evaluate("good", "--seed=x")
    publish(arena, 1, 2)
    assert re.findall("<bdi>(good.*?)<", arena.get("/models").text) == ["good #1", "good #2"]


def test_a_replay_links_back_only_for_those_who_have_opened_the_report(arena, evaluate, provider):
    provider.fault = lambda number, request: "length"
    link = evaluate("babbler", "--max-tokens=5", "--epochs=2")
    other = evaluate(None, "--bot=greedy")
    path = links(arena.get(link), "/run/")[-1]
    replay = arena.get(path)
    for said in ("babbler (5 tokens)", "tier 1 map 2, play 2", "It was stopped: out of tokens."):
        assert said in words(replay)
    assert not re.search("given up|Resign", replay.text) and links(replay, "/eval/")[0] == link

    stranger = arena.browser()
    stranger.get(other)
    stranger.cookies.set("report-1", other.partition("=")[2])
    alone = stranger.get(path)
    assert "babbler" in words(alone) and link.partition("=")[2] not in alone.text + path
    assert stranger.get("/eval/1/transcript/0").status_code == 404
    publish(arena, 1)
    assert links(stranger.get(path), "/eval/") == ["/eval/1", "/eval/1/transcript/3"]


def test_a_run_that_cannot_be_resigned_shows_its_ending_too(arena, provider):
    provider.fault = lambda number, request: "context" if number > 1 else None
    options = "--game=artillery", "--maps=1", "--model=good", "--base-url", provider.url
    colosseum(arena.folder, "eval", *options)
    publish(arena, 1)
    replay = words(arena.get("/run/1"))
    assert "It was stopped: out of context." in replay and "so far" not in replay


def test_an_evaluation_with_maps_left_has_no_score_and_says_why(arena, evaluate, provider):
    evaluate("good", "--input-price=1"), evaluate("quitter")
    provider.fault = lambda number, request: "500"
    colosseum(arena.folder, "eval", "--resume=1", "--maps=3", "--retries=0", status=3)
    arena.sql("UPDATE evaluations SET published = 1")
    report = words(arena.get("/eval/1"))
    assert "No score: only 2 of 3 maps" in report and "1 stopped by a provider error" in report
    assert "Only failures (0 of 3)" in report and "Broken for" not in report
    for page in (arena.get("/models"), compare(arena, 1, 2)):
        assert "no score: 2 of 3 maps played" in words(page)


def test_reports_count_the_turns_that_could_not_be_read(arena, evaluate):
    link = evaluate("good")
    arena.sql("UPDATE episodes SET turns = 4, unreadable = 3")
    assert re.search(r"8 turns of [\d.]+ s, of which 6 could not be read", words(arena.get(link)))


def test_an_import_is_self_reported_and_any_transcript_shows_as_text(arena, evaluate):
    odd = [
        {"role": "assistant", "reasoning": "Left <b>first</b>\x1b", "content": None},
        {"role": ["x"], "content": [{"text": "a part"}, {"type": "image_url"}, 7, {"type": []}]},
        {"reasoning": {"deep": [1]}, "tool_calls": "loose", "_resume": "never shown"},
        {"tool_calls": [{"function": {"name": "go", "arguments": {"a": 1}}}, {"function": 3}]},
        {},
    ]
    evaluate("good")
    import_changed(
        arena,
        1,
        lambda row: row | {"transcript": odd, "settings": row["settings"] | {"input_price": -1}},
    )
    publish(arena, 2)
    report, transcript = arena.get("/eval/2"), arena.get("/eval/2/transcript/1")
    for page in (report, transcript, arena.get(links(report, "/run/")[0])):
        assert "self-reported" in words(page).partition("Every number here")[0]
        assert "run by this arena" not in page.text
    assert "goodself-reported" in words(arena.get("/models"))
    for said in ("Reasoning: Left <b>first</b>No", "a part [a picture] 7", "loose", 'go({"a": 1})'):
        assert said in words(transcript)
    assert "never shown" not in transcript.text
    assert arena.get("/eval/2/transcript/2").status_code == 404


def test_a_baseline_published_twice_is_listed_once(arena, evaluate):
    evaluate(None, "--bot=greedy"), evaluate(None, "--bot=greedy")
    import_changed(arena, 1, lambda row: row)
    arena.sql("UPDATE evaluations SET published = 1")
    assert links(arena.get("/models"), r"/eval/\d(?=\")") == ["/eval/2"]


def test_the_plot_orders_costs_and_keeps_its_marks_apart(arena, evaluate):
    for _ in range(5):
        evaluate("good")
    publish(arena, *range(1, 6))
    assert "Nothing to plot" in words(arena.get("/models"))
    for number, price in enumerate((1, 1, 10, 100), 1):
        colosseum(arena.folder, "evals", "price", number, f"--input-price={price}")
    page = arena.get("/models")
    assert "Not plotted: good #5 (cost unknown)" in words(page) and "0.010 a map" in words(page)
    a, b, c, d, *free = map(float, re.findall(r'<circle cx="(.*?)"', page.text))
    assert len(free) == 3 and max(free) < a == b < c and c - b == pytest.approx(d - c, abs=0.2)
    marks = re.findall(r'<text class="mark" x="(.*?)" y="(.*?)"', page.text)
    for one, other in combinations(marks, 2):
        assert max(abs(float(u) - float(v)) for u, v in zip(one, other, strict=True)) > 10
