"""One run played by a model. All that it knows is in the journal, so it can go on from there."""

from typing import cast

from pydantic_ai.tools import ToolDefinition

from colosseum.evals import prompts
from colosseum.evals.models import faults, history
from colosseum.evals.models.endpoint import Ask, Endpoint
from colosseum.games.conversation import (
    SPARE_TURNS,
    limit_reached,
    nothing_happened,
    with_instructions,
)
from colosseum.games.protocol import PLAYING, Json
from colosseum.services.arena import Caller
from colosseum.services.evaluations.episodes import Journal
from colosseum.store.evaluations import Usage
from colosseum.wire.registry import APIS
from colosseum.wire.tool import Answer

_DISCARDED = "discarded"  # The role of a reply that the provider spoilt.


class Conversation:
    """Asks the model for replies and plays them, until its run ends."""

    def __init__(self, caller: Caller, endpoint: Endpoint, run_id: int, journal: Journal) -> None:
        self._caller, self._endpoint, self._run_id = caller, endpoint, run_id
        self._plan, self._journal = endpoint.plan, journal
        self._prompt = APIS[self._plan.game].prompt
        self._tools = {tool.name: tool for tool in self._prompt.tools}
        self._instructions = self._prompt.instructions[self._plan.protocol]
        self._entries = [each for each in journal.messages() if each["role"] != _DISCARDED]
        self._state: Json = {}

    async def play(self) -> str | None:
        """Play until the run ends. Return the ending, if the model stopped it short."""
        start = self._call(self._prompt.look.name, {})
        if not self._entries:
            self._open(start)
        async with self._endpoint.connect() as http:
            ask = Ask(http, self._entries, self._offered(), self._discard)
            while self._state["status"] == PLAYING:
                if ending := self._ending():
                    return ending
                if self._entries[-1]["role"] == "assistant":
                    self._answer(self._entries[-1])
                    continue
                try:
                    entry, usage = await self._endpoint.reply(ask)
                except faults.ContextFull:
                    return faults.OUT_OF_CONTEXT
                self._add(entry, usage=usage)
        return None

    def _open(self, start: Answer) -> None:
        """Store the rules and the first board. A server short of room keeps the system message."""
        rules = with_instructions(self._prompt.briefing, self._instructions)
        if self._plan.system_prompt:
            rules += f"\n\n{self._plan.system_prompt}"
        turns = self._prompt.max_actions(self._state) + SPARE_TURNS
        board = with_instructions(start.text, self._instructions)
        self._add(
            {"role": "system", "content": rules, "_most_turns": turns},
            history.user_entry(board, start.image),
        )

    def _offered(self) -> list[ToolDefinition]:
        tools = self._prompt.tools if self._plan.protocol == "tools" else ()
        schemas = [prompts.tool_schema(self._prompt, tool)["function"] for tool in tools]
        return [
            ToolDefinition(
                name=each["name"],
                description=each["description"],
                parameters_json_schema=each["parameters"],
                strict=False,
            )
            for each in schemas
        ]

    def _ending(self) -> str | None:
        """Return why the model gets no further turn, if it does not."""
        if (last := self._entries[-1])["role"] == "assistant":
            return cast(str | None, last["_ending"])
        turns = [each["_turn"] for each in self._entries if "_turn" in each]
        moved, accepted = [turn["moved"] for turn in turns], bool(turns and turns[-1]["accepted"])
        return limit_reached(moved, accepted, self._entries[0]["_most_turns"])

    def _answer(self, reply: Json) -> None:
        """Play a stored reply. The moves and their entries are committed together, or neither."""
        before = self._state[self._prompt.progress]
        written = self._plan.protocol == "text" and self._prompt.parse_reply(reply["content"])
        with self._caller.arena.database.write():
            if written:
                answers = [self._call(*written, note=reply["content"])]
                entries = [history.user_entry(answers[0].text, answers[0].image)]
            elif "tool_calls" in reply:
                answers, entries = self._make_calls(reply)
            else:
                answers, entries = [], [history.user_entry(nothing_happened(self._instructions))]
            entries[-1]["_turn"] = {
                "moved": self._state[self._prompt.progress] != before,
                "accepted": any(answer.reply.get("ok") for answer in answers),
            }
            is_unreadable = not any(answer.reply for answer in answers)
            self._add(*entries, usage=Usage(unreadable=1) if is_unreadable else None)

    def _make_calls(self, reply: Json) -> tuple[list[Answer], list[Json]]:
        answers, entries = [], []
        for call in reply["tool_calls"]:
            name = call["function"]["name"]
            answers.append(self._call(name, history.arguments_of(call), reply["content"]))
            about = {"role": "tool", "tool_call_id": call["id"], "_tool": name}
            entries.append(about | {"content": answers[-1].text})
        if images := [answer.image for answer in answers if answer.image]:  # Tools give text only.
            entries.append(history.user_entry("The board now:", images[-1]))
        return answers, entries

    def _call(self, name: str, arguments: Json | None, note: str = "") -> Answer:
        """Make a call. The answer's `reply` is empty if the call could not be read."""
        if name not in self._tools:
            return Answer(f"There is no such tool. Use {', '.join(self._tools)}.", {})
        if arguments is None:
            return Answer("The arguments were not a JSON object. Send them again.", {})
        chosen = {k: v for k, v in arguments.items() if k in self._prompt.model_arguments}
        chosen["note"] = str(chosen.get("note") or note)[-2000:]
        supplied = self._prompt.runner_arguments | {"run_id": self._run_id}
        answer = self._tools[name].call(self._caller, chosen | supplied)
        if answer.reply["ok"]:
            self._state = answer.reply.get("state", answer.reply)
        return answer

    def _add(self, *entries: Json, usage: Usage | None = None) -> None:
        self._journal.add(*entries, usage=usage)
        self._entries += entries

    def _discard(self, entry: Json, usage: Usage) -> None:
        self._journal.add(entry | {"role": _DISCARDED}, usage=usage)
