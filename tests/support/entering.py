"""Every screen that a person meets in an event."""

from tests.support.cli import colosseum


def visit_event_screens(arena):
    person, times = arena.browser(), ["--starts=2020-01-01 9:00", "--ends=2099-01-01 9:00"]
    for game, *tiers in (["artillery"], ["sokoban", "--tiers=1"]):
        colosseum(
            arena.folder, "event", "create", game, f"--game={game}", "--maps=1", *tiers, *times
        )
        person.get(f"/event/{game}/enter")
        assert person.post(f"/event/{game}/enter", data={"name": "Entrant"}).is_success
        for step in ("open", "finish"):
            fields = {"do": step, "attempt": 1, "number": 1}
            assert person.post(f"/event/{game}/play", data=fields).is_success
        assert person.get(f"/event/{game}").is_success
        colosseum(arena.folder, "event", "end", game)
        assert person.get(f"/event/{game}").is_success
