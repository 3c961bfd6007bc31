import json

from playwright.sync_api import expect

from tests.browser.test_every_page import LOOKS, check, check_all, in_each_look
from tests.support.cli import colosseum
from tests.support.marks import first_then_stress
from tests.support.provider import MODELS


@first_then_stress(("bot", "look"), [("greedy", "light desktop"), ("bracketing", "dark phone")])
def test_reports_online_and_as_one_file(server, visit, bot, look):
    result = json.loads(colosseum(server.folder, "eval", "--bot", bot, "--json").stdout)
    page = visit(f"{server.url}/models", **LOOKS[look])
    check(page, "no models")
    colosseum(server.folder, "evals", "publish", bot)
    check_all(page, server, ["/models", "/eval/1"])

    page, fetched = page.context.new_page(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"file://{result['report_file']}")
    page.locator("summary").first.click()
    page.get_by_role("button", name="Forward one step").click()
    expect(page.locator(".caption").first).to_contain_text("1:")
    check(page, "the file")
    assert len(fetched) == 1


@in_each_look
def test_from_models_to_a_verdict_a_failure_and_its_reasoning(
    server, visit, provider, monkeypatch, look
):
    def evaluate(*options):
        options = "--tiers=2", "--maps=3", "--base-url", provider.url, *options
        return json.loads(colosseum(server.folder, "eval", *options, "--json").stdout)

    def fickle(request):
        return MODELS["quitter" if len(provider.requests) % 2 else "good"](request)

    monkeypatch.setitem(MODELS, "fickle", fickle)
    (prompt := server.folder / "prompt.txt").write_text("Plan before you push. " * 20)
    evaluate("--model=good", "--input-price=3", "--label", "organisation/" + "long" * 15)
    unlisted = evaluate(
        "--model=fickle",
        "--concurrency=1",
        "--epochs=2",
        "--input-price=0.1",
        "--system-prompt",
        prompt,
    )
    server.sql(
        "UPDATE messages SET data = json_set(data, '$.reasoning', 'The left block goes first.')"
        " WHERE data ->> 'role' = 'assistant'"
    )
    colosseum(server.folder, "evals", "publish", 1)

    page = visit(f"{server.url}/models", **LOOKS[look])
    check(page, "models")
    page.get_by_label("Compare bot:random").check()
    page.get_by_role("button", name="Compare those picked").click()
    expect(page.locator(".verdict")).to_have_count(3)
    check(page, "three compared")
    page.go_back()
    page.get_by_role("link", name="3 failures").last.click()
    expect(page.get_by_label("Only failures")).to_be_checked()

    page.goto(f"{server.url}/eval/1")
    page.get_by_label("With another report's link").fill(unlisted["report_url"])
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_have_text("Too close to call")
    check(page, "two compared")
    page.get_by_role("link", name="play 1: resigned").first.click()
    check(page, "a replay")
    page.get_by_role("link", name="Back to the report").click()
    check(page, "the report")
    only_failures_leaves(page, "#plays tbody tr", 3, of=6)
    page.get_by_role("link", name="1 turn").first.click()
    expect(page.get_by_text("The left block goes first.")).to_be_visible()
    check(page, "a transcript")

    colosseum(server.folder, "eval", "--resume=2")
    page.goto(f"file://{unlisted['report_file']}")
    only_failures_leaves(page, ".plays > details", 3, of=6)
    page.locator(".plays > details > summary:visible").first.click()
    expect(page.locator(".reasoning:visible")).to_contain_text("The left block goes first.")
    check(page, "the file")


def only_failures_leaves(page, rows, failures, of):
    expect(page.locator(f"{rows}:visible")).to_have_count(of)
    page.get_by_label("Only failures").check()
    expect(page.locator(f"{rows}:visible")).to_contain_text(["resigned"] * failures)
    expect(page.locator(f"{rows}:visible")).to_have_count(failures)
