"""The shapes that replies of every game share. Tests hold each real reply to its model."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Shape(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Reply(Shape):
    ok: Literal[True]


class Promo(Shape):
    standing: int | None = Field(description="Your rank on the run's day.")
    board_url: str
    badge_url: str | None
    profile_url: str | None


class Progress(Shape):
    id: int
    map_number: int
    maps: int


class Error(Shape):
    ok: Literal[False]
    error: str = Field(description="A stable code.")
    message: str = Field(description="The cause, and what to do next.")
    retry_after_ms: int | None = None
    resets_at: str | None = None
    promo: Promo | None = None
    state: dict[str, object] | None = Field(default=None, description="With `stale_state`.")
    eval_id: int | None = None
    eval_key: str | None = Field(
        default=None, description="Of an event's entry that is still open."
    )
    evaluation: dict[str, object] | None = Field(
        default=None, description="Its result, at its end."
    )
