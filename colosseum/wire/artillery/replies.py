"""Artillery as agents receive it."""

from typing import Literal
from urllib.parse import quote

from pydantic import Field

from colosseum.games.artillery import rules, words
from colosseum.games.artillery.benchmark import Attempt
from colosseum.games.artillery.game import FINISHED
from colosseum.games.protocol import Json
from colosseum.phrases import phrase
from colosseum.services.arena import Caller
from colosseum.services.play.attempts import DayStatus
from colosseum.services.runs.plays import Play
from colosseum.wire import links
from colosseum.wire.replies import Progress, Promo, Reply, Shape

DAILY = "daily"
RULES = {
    **words.RULES,
    "fair_play": phrase(
        "On a01 to a10 the server keeps no state, so a score rests on honour: play each map once,"
        " send every earlier shot in `shots`, do not try shots on the side, and do not read the"
        " source or other replays. Scores compare only within one benchmark version."
    ),
    "ranked": phrase(
        "map=daily with an api_key is ten fresh maps, one run a day. The server keeps the shots,"
        " and each run has its own physics."
    ),
}


class Place(Shape):
    x: float
    elevation: float


class Target(Place):
    radius: float


class ShotReport(Shape):
    angle: float
    power: float
    result: Literal["hit", "close", "miss", "off_map"]
    landed: Literal["short", "long", "on_target"]
    impact: Place
    miss_distance: float = Field(description="From the target's centre; 0 for a hit.")
    flight_time: float
    apex_height: float


class MapState(Shape):
    """The fields from `run_id` on belong to ranked runs."""

    map: str
    status: Literal["playing", "hit", "survived", "finished"]
    terrain: list[float]
    wind: float
    tank: Place
    target: Target
    shots: list[ShotReport]
    shots_param: str = Field(description="Send this as `shots` with the next shell.")
    shots_remaining: int
    score: int
    replay_url: str
    run_id: int | None = None
    mode: str | None = None
    date: str | None = None
    map_number: int | None = None
    map_scores: list[int] | None = None
    total: int | None = None
    shots_fired: int | None = None
    reason: str | None = None
    promo: Promo | None = None
    replay_note: str | None = None
    watch_url: str | None = Field(
        default=None, description="While playing: shows the run live. Give it to your user first."
    )
    evaluation: Progress | None = None


class ArenaState(MapState, Reply):
    pass


class Fired(ShotReport, Reply):
    state: MapState
    map_score: int | None = Field(default=None, description="When this shot ended a ranked map.")


class Overview(Reply):
    version: str
    rules: dict[str, str]
    maps: list[str]
    endpoints: dict[str, str]


class Baseline(Shape):
    id: str
    description: str
    scores: list[int]
    total: int
    replay_urls: list[str]


class Baselines(Reply):
    version: str
    bots: list[Baseline]


def replay_path(name: str, shots_param: str) -> str:
    return f"/arena/replay?map={quote(name, safe='')}&shots={shots_param}"


def of_attempt(caller: Caller, attempt: Attempt) -> Json:
    seen = rules.observe(attempt.field, attempt.shots)
    replay_url = caller.base_url + replay_path(attempt.map, seen["shots_param"])
    return {"map": attempt.map, **seen, "replay_url": replay_url}


def of_run(caller: Caller, play: Play, status: DayStatus | None) -> Json:
    run = play.run
    reply = {"map": DAILY, "run_id": run.id, "mode": run.mode, "date": run.day, **play.observe()}
    if run.reason:
        reply |= {"status": FINISHED, "reason": run.reason}
    promo = links.promo_of(caller, play.player, "artillery", status)
    return (
        reply
        | {"replay_url": links.replay_url(caller, run), "promo": promo}
        | links.replay_note(caller, run)
        | links.watch(caller, run)
    )
