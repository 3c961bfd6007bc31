"""The line that tells an agent to enter an event."""

from colosseum.store.events import Event
from colosseum.wire.registry import APIS


def joining_line(base_url: str, event: Event, game: str, needs_invite: bool) -> str:
    invite = ", with the invite code YOUR_CODE" if needs_invite else ""
    return (
        f"Connect to the MCP server {base_url}{APIS[game].mcp_path} (or read {base_url}/llms.txt)."
        f' Register, start an evaluation with event "{event.name}"{invite}, and play every map.'
    )
