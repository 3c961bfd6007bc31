"""What an evaluation was asked to do. Stored with it, and so never holding a provider's key."""

import hashlib
import json
import re
import shlex
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel, Field, SerializationInfo, field_serializer

from colosseum.games.registry import DEFAULT_MODE, GAMES
from colosseum.games.spec import PUBLIC_SEED, GameSpec
from colosseum.phrases import listed, phrase

MOST_MAPS, MOST_EPOCHS = 5000, 100
SUITE = {"game", "suite", "seed", "tiers", "maps", "epochs"}  # The fields that choose the maps.
PRICES = ("input_price", "cached_price", "output_price")  # Each for a million tokens.
PRIVATE = ("base_url", "extra_body", "agent")  # Shown only to the operator.
_PATH = r"[\w./~][\w./+-]*"
_SCRIPT = re.compile(rf"{_PATH}\.(py|[cm]?[jt]s|sh|rb|pl|php|lua|jl|go|jar)")
_SHORT_FORM = re.compile(r"[\w./+-]{1,40}( [\w./+-]{1,40})? #[0-9a-f]{4}")


class Plan(BaseModel, frozen=True):
    game: str = DEFAULT_MODE.game
    suite: str = "quick"
    seed: str = PUBLIC_SEED
    tiers: tuple[int, ...] = ()
    maps: int | None = Field(default=None, ge=1, le=MOST_MAPS)  # In each tier.
    epochs: int = Field(default=1, ge=1, le=MOST_EPOCHS)
    label: str | None = None
    model: str | None = None
    bot: str | None = None
    agent: str | None = None  # A shell command, which may hold secrets.
    provider: str | None = None
    base_url: str | None = None
    protocol: str = "tools"
    view: str = "text"
    system_prompt: str | None = None  # The user's own instructions.
    reasoning_effort: str | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    extra_body: dict[str, Any] = {}
    input_price: float | None = None
    cached_price: float | None = None
    output_price: float | None = None

    @field_serializer("agent")
    def _whole_only_when_stored(self, command: str | None, info: SerializationInfo) -> str | None:
        """Keep the command in the stored JSON. Any other dump is for a report or an export."""
        return command if info.mode_is_json() else command and short_form(command)

    @property
    def player(self) -> str:
        program = self.agent and short_form(self.agent)
        return self.label or self.model or program or f"bot:{self.bot}"

    @property
    def spec(self) -> GameSpec:
        return GAMES[self.game]

    @property
    def setup(self) -> str:
        """The settings that are not the usual ones, in a few words that anyone may see."""
        temperature = f"{self.temperature or 0:g}"
        words = {
            phrase("text protocol"): self.protocol == "text",
            phrase("%(view)s view", view=self.view): self.view != "text",
            phrase("via %(provider)s", provider=self.provider): self.provider,
            phrase("effort %(effort)s", effort=self.reasoning_effort): self.reasoning_effort,
            phrase("temperature %(value)s", value=temperature): self.temperature is not None,
            phrase("%(most)s tokens", most=self.max_tokens): self.max_tokens,
            phrase("prompt %(tag)s", tag=_tag(self.system_prompt)): self.system_prompt,
            phrase("options %(tag)s", tag=_tag(self.extra_body)): self.extra_body,
        }
        return listed(word for word, applies in words.items() if applies)


def short_form(command: str) -> str:
    """Return a command's program and script, and a tag in place of anything more."""
    if _SHORT_FORM.fullmatch(command):
        return command
    try:
        words = [word for word in shlex.split(command) if not re.match(r"\w+=", word)]
    except ValueError:
        words = []
    program = words[0] if words and re.fullmatch(_PATH, words[0]) else "agent"
    paths = [program, *[word for word in words[1:] if _SCRIPT.fullmatch(word)][:1]]
    names = (PurePath(path).name if path[0] in "/~" else path for path in paths)
    short = " ".join(name[-40:] or "agent" for name in names)
    return short if short == command else f"{short} #{_tag(command)}"


def _tag(value: object) -> str:
    """Return a few characters that tell one value from another, without showing it."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:4]
