"""A refused name comes with one that can be had."""

import pytest

from colosseum.services.accounts import names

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
