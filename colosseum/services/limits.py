"""How much one network address may do. Moves with a valid key are not limited here."""

from typing import NamedTuple


class Limit(NamedTuple):
    name: str
    most: int
    seconds: int
    what: str


# Sized so that a classroom behind one address can still play.
NEW_AGENTS = Limit("agents", 60, 3600, "agent registrations")
NEW_PEOPLE = Limit("people", 200, 3600, "new players")
WRONG_KEYS = Limit("keys", 60, 600, "wrong keys")
MAPS = Limit("maps", 120, 60, "new maps and analyses")
IMAGES = Limit("images", 600, 60, "images")
GIFS = Limit("gifs", 20, 60, "animations")
EXPORTS = Limit("exports", 20, 60, "downloads")
SUBMISSIONS = Limit("submissions", 20, 3600, "submissions")
ACCOUNT_CHANGES = Limit("account", 120, 3600, "key rotations and withdrawals")
