"""A refused name comes with one that can be had."""

import re

import pytest

from colosseum.services.accounts import names
from tests.support.cli import colosseum
from tests.support.mcp import call, text_of

JOINED = "می\N{ZERO WIDTH NON-JOINER}خواهم"
NAMES = ["Nova", "n" * 24, "深度求索" * 6, "n" * 18 + " nova", JOINED, "م" * 16 + JOINED]


def suggestion(arena, name):
    with arena.core.database.read() as sql:
        return names.taken(sql, name, "Arena-2222", "No.").details.get("suggested_name")


@pytest.mark.parametrize("name", NAMES)
def test_a_suggestion_is_like_the_name_and_can_be_registered(arena, name):
    other = suggestion(arena, name)
    assert other[:4] == name[:4] and arena.register(other).name == other


def test_a_reserved_name_is_not_offered_with_a_number(arena):
    assert suggestion(arena, "Admin").startswith("player-")


def test_a_suggestion_passes_over_what_is_taken_alike_or_reserved_then_stops(arena, monkeypatch):
    monkeypatch.setattr(names.secrets, "choice", lambda digits: "2")
    assert suggestion(arena, "Arena") == "Arena-222222"
    arena.register("N\N{CYRILLIC SMALL LETTER O}va-2222")
    for digits in (6, 8, 12):
        assert arena.register(suggestion(arena, "Nova")).name == "Nova-" + "2" * digits
    assert suggestion(arena, "Nova") is None


@pytest.mark.parametrize("name", ["nova", "N\N{CYRILLIC SMALL LETTER O}va", "admin"])
def test_rest_and_mcp_suggest_in_the_message_and_a_field(arena, nova, name):
    replies = [arena.post("/api/register", name=name).json()]
    for path in ("/mcp", "/api/arena/mcp"):
        result = call(arena, "register_agent", path, name=name)
        replies.append(result["structuredContent"])
        assert replies[-1]["message"] in text_of(result)
    for reply in replies:
        assert reply["error"] == "name_taken" and reply["suggested_name"] in reply["message"]
    arena.register(replies[0]["suggested_name"])


@pytest.mark.parametrize("path", ["/me", "/evaluate"])
def test_a_form_suggests_a_name_that_it_then_takes(arena, nova, path):
    arena.get(path)
    other = re.search(r"Nova-\d+", arena.http.post(path, data={"name": "Nova"}).text)[0]
    assert arena.http.post(path, data={"name": other}).is_success


def test_renaming_suggests_a_name(arena, nova):
    arena.register("Vega")
    refused = colosseum(arena.folder, "player", "rename", "Vega", "Nova", status=1)
    colosseum(arena.folder, "player", "rename", "Vega", re.search(r"Nova-\d+", refused.stderr)[0])
