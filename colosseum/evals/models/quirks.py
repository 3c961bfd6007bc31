"""Ways in which a server wants the same request put differently, learnt from its refusal."""

import re
from enum import Enum


class Quirk(Enum):
    """Each value matches the words in which servers ask for it."""

    COMPLETION_TOKENS = r"(use|instead|unsupported|not supported).*max_completion_tokens"
    ECHO_REASONING = r"reasoning_content"
    NO_SUMMARY = r"reasoning[ ._]summar"
    NO_SYSTEM_ROLE = (
        r"\b(system|developer)\W+(role|message|prompt|instruction)|role\b.{0,60}\bsystem\b"
        r"|roles must alternate|only user and assistant roles"
    )
    NO_USER_AFTER_TOOL = r"\buser\b.{0,40}\b(after|follow).{0,20}\btool|roles must alternate"
    STREAM = r"(only|must|require|enable).{0,60}\bstream|\bstream.{0,30}(only|must|require)|^data:"


def asked_for(words: str) -> set[Quirk]:
    """Return the quirks that a refusal speaks of."""
    return {quirk for quirk in Quirk if re.search(quirk.value, words, re.I | re.M)}
