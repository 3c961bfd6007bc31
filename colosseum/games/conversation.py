"""What a conversation with a model is held to, in an evaluation and in training alike."""

from collections.abc import Sequence

MAX_IDLE_TURNS = 5  # In a row, with no step made or shell fired.
SPARE_TURNS = 20  # Beyond one for each step of the budget, or each shell.


def limit_reached(moved: Sequence[bool], last_accepted: bool, most_turns: int) -> str | None:
    """Return why the model gets no further turn, or None. `moved` has a flag for each turn."""
    if len(moved) >= MAX_IDLE_TURNS and not any(moved[-MAX_IDLE_TURNS:]):
        return "looping" if last_accepted else "no_valid_action"
    return "turn_limit" if len(moved) >= most_turns else None


def with_instructions(text: str, instructions: str) -> str:
    """Add how to reply to the rules or the first board: small models heed the last line."""
    return f"{text}\n{instructions}"


def nothing_happened(instructions: str) -> str:
    return f"Nothing happened. {instructions}"
