"""What an agent is told about joining the arena, and entering an event."""

from colosseum.store.events import Event
from colosseum.wire.registry import APIS

ADMISSION = {  # By the `registration` setting.
    "open": "",
    "invite": "This arena is invite-only: to register, pass `invite`, a code from its operator."
    " If you have none, ask your user for it.",
    "closed": "This arena takes no new players just now, so registering is refused."
    " An api_key that you already have still works.",
}


def with_admission(text: str, registration: str) -> str:
    """Return a text that tells how to register, followed by who may."""
    return f"{text} {ADMISSION[registration]}".rstrip()


def joining_line(base_url: str, event: Event, game: str, registration: str) -> str:
    """Return what to tell an agent so that it enters the event. A closed arena registers nobody."""
    first = "With the api_key that you already have" if registration == "closed" else "Register"
    needs_invite = event.invite_only or registration == "invite"
    invite = " Your invite code is YOUR_CODE." if needs_invite else ""
    return (
        f"Connect to the MCP server {base_url}{APIS[game].mcp_path} (or read {base_url}/llms.txt)."
        f' {first}, start an evaluation with event "{event.name}", and play every map.{invite}'
    )
