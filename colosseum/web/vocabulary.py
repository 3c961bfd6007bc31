"""What pages call the things that they count, and those stored as codes or English labels."""

import re

from colosseum.phrases import counted, phrase

HARNESSES = [
    ("model", phrase("Model alone")),
    ("tools", phrase("Model with tools")),
    ("solver", phrase("Solver")),
]
_CODES = {
    # How a run stands or ended.
    "budget": phrase("budget"),
    "dead_end": phrase("dead end"),
    "expired": phrase("expired"),
    "finished": phrase("finished"),
    "playing": phrase("playing"),
    "resigned": phrase("resigned"),
    "solved": phrase("solved"),
    "trap": phrase("trap"),
    # Why an evaluation stopped it.
    "given_up": phrase("given up unfinished"),
    "looping": phrase("looping"),
    "no_valid_action": phrase("no valid action"),
    "out_of_context": phrase("out of context"),
    "out_of_tokens": phrase("out of tokens"),
    "turn_limit": phrase("turn limit"),
    "unopened": phrase("never opened"),
    # Its marks.
    "voided": phrase("voided"),
    "withdrawn": phrase("withdrawn"),
    # Harnesses.
    "model": phrase("model"),
    "solver": phrase("solver"),
    "tools": phrase("tools"),
    # An evaluation's settings.
    "bot": phrase("bot"),
    "cached_price": phrase("cached price"),
    "epochs": phrase("epochs"),
    "game": phrase("game"),
    "input_price": phrase("input price"),
    "label": phrase("label"),
    "maps": phrase("maps"),
    "max_tokens": phrase("max tokens"),
    "output_price": phrase("output price"),
    "prompt_version": phrase("prompt version"),
    "protocol": phrase("protocol"),
    "provider": phrase("provider"),
    "reasoning_effort": phrase("reasoning effort"),
    "rules_version": phrase("rules version"),
    "seed": phrase("seed"),
    "suite": phrase("suite"),
    "suite_hash": phrase("suite hash"),
    "system_prompt": phrase("system prompt"),
    "temperature": phrase("temperature"),
    "tiers": phrase("tiers"),
    "view": phrase("view"),
}
_ROLES = {
    "assistant": phrase("assistant"),
    "system": phrase("system"),
    "tool": phrase("tool"),
    "user": phrase("user"),
}
_SUITES = {"quick": phrase("quick"), "standard": phrase("standard"), "hard": phrase("hard")}
_COUNTERS = {
    "block": lambda count: counted("%(num)s block", "%(num)s blocks", count),
    "day": lambda count: counted("%(num)s day", "%(num)s days", count),
    "entrant": lambda count: counted("%(num)s entrant", "%(num)s entrants", count),
    "failure": lambda count: counted("%(num)s failure", "%(num)s failures", count),
    "level": lambda count: counted("%(num)s level", "%(num)s levels", count),
    "map": lambda count: counted("%(num)s map", "%(num)s maps", count),
    "move": lambda count: counted("%(num)s move", "%(num)s moves", count),
    "play": lambda count: counted("%(num)s play", "%(num)s plays", count),
    "point": lambda count: counted("%(num)s point", "%(num)s points", count),
    "round": lambda count: counted("%(num)s round", "%(num)s rounds", count),
    "run": lambda count: counted("%(num)s run", "%(num)s runs", count),
    "secret map": lambda count: counted("%(num)s secret map", "%(num)s secret maps", count),
    "shell": lambda count: counted("%(num)s shell", "%(num)s shells", count),
    "step": lambda count: counted("%(num)s step", "%(num)s steps", count),
    "token": lambda count: counted("%(num)s token", "%(num)s tokens", count),
    "turn": lambda count: counted("%(num)s turn", "%(num)s turns", count),
}


def plural(count: int, noun: str) -> str:
    """Return so many of one of the things that pages count."""
    return _COUNTERS[noun](count)


def in_words(code: str | None) -> str:
    """Return a run's ending or mark, a harness or a setting. An imported file may bring others."""
    return _CODES.get(code) or code.replace("_", " ") if code else ""


def role_name(role: str) -> str:
    return _ROLES.get(role, role)


def suite_name(name: str) -> str:
    """Return the name of a game's own suite. A pack's stays as it is."""
    return _SUITES.get(name, name)


def suite_title(game_title: str, name: str) -> str:
    return phrase("%(game)s, %(suite)s", game=game_title, suite=suite_name(name))


def map_name(label: str) -> str:
    """Return the stored label of an evaluation's map as a phrase, if it is one of ours."""
    if found := re.fullmatch(r"(.*), play (\d+)", label):
        return phrase("%(map)s, play %(number)s", map=_map_alone(found[1]), number=found[2])
    return _map_alone(label)


def _map_alone(label: str) -> str:
    match label.split(" "):
        case ["tier", tier, "map", number]:
            return phrase("tier %(tier)s map %(number)s", tier=tier, number=number)
        case ["level", number]:
            return phrase("level %(number)s", number=number)
        case ["run", number]:
            return phrase("run %(number)s", number=number)
    return label
