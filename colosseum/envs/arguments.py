"""What the environments share: checks of their arguments."""

from collections.abc import Collection

OBSERVATIONS = ("array", "text", "image")
TEXT_CHARACTERS = frozenset(map(chr, (10, *range(32, 127))))


def one_of(name: str, value: object, options: Collection[str]) -> str:
    """Return the option that the value names, in any letter case; or raise ValueError."""
    if (chosen := str(value).strip().lower()) not in options:
        raise ValueError(f"{name} cannot be {value!r}. It is one of {', '.join(options)}.")
    return chosen


def render_mode_of(value: str | None) -> str | None:
    return value and one_of("render_mode", value, ("ansi", "rgb_array"))
