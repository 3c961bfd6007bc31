"""What a conversation with a model is held to, in an evaluation and in training alike."""

MAX_IDLE_TURNS = 5  # In a row, with no step made or shell fired.
SPARE_TURNS = 20  # Beyond one for each step of the budget, or each shell.


def with_instructions(text: str, instructions: str) -> str:
    """Add how to reply to the rules or the first board: small models heed the last line."""
    return f"{text}\n{instructions}"


def nothing_happened(instructions: str) -> str:
    return f"Nothing happened. {instructions}"
