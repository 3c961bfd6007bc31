"""One run played by a model, turn by turn."""

import base64
import json
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from colosseum.evals import prompts
from colosseum.evals.provider import ModelFailure, Provider
from colosseum.games.protocol import PLAYING, Json
from colosseum.services.arena import Caller
from colosseum.services.evaluations.plan import Plan
from colosseum.text import printable
from colosseum.wire.eval_prompt import EvalPrompt
from colosseum.wire.registry import APIS
from colosseum.wire.tool import Answer

MAX_IDLE_TURNS = 5  # In a row, with no step made or shell fired.
SPARE_TURNS = 20  # Beyond one for each step of the budget, or each shell.
MAX_CALLS_A_TURN = 400
_ECHOED = ("reasoning_content", "reasoning_details")  # Some providers need these sent back.


@dataclass
class Conversation:
    caller: Caller
    plan: Plan
    provider: Provider
    run_id: int
    messages: list[Json] = field(default_factory=list)
    transcript: list[Json] = field(default_factory=list)  # As received, without image data.
    turns: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    state: Json = field(default_factory=dict)

    @property
    def prompt(self) -> EvalPrompt:
        return APIS[self.plan.game].prompt

    def play(self) -> None:
        """Returns when the run ends. Raises ModelFailure where the model stops it short."""
        how = self.prompt.instructions[self.plan.protocol]
        self._add({"role": "system", "content": f"{self.prompt.briefing}\n{how}"})
        start = self._call(self.prompt.look.name, {})
        self._show(start._replace(text=f"{start.text}\n{how}"))  # Small models heed the last line.
        limit, idle = self.prompt.max_actions(self.state) + SPARE_TURNS, 0
        while self.state["status"] == PLAYING:
            before = self._progress()
            understood = self._turn()
            idle = idle + 1 if self._progress() == before else 0
            if self.state["status"] == PLAYING and idle >= MAX_IDLE_TURNS:
                raise ModelFailure("looping" if understood else "no_valid_action")
            if self.state["status"] == PLAYING and self.turns >= limit:
                raise ModelFailure("turn_limit")

    def _progress(self) -> object:
        return self.state[self.prompt.progress]

    def _turn(self) -> bool:
        """Whether the reply held a call that the arena accepted."""
        by_tools, prompt = self.plan.protocol == "tools", self.prompt
        tools = [prompts.tool_schema(prompt, tool) for tool in prompt.tools] if by_tools else []
        reply = self.provider.complete(self.messages, tools)
        self.turns += 1
        self.input_tokens += reply.input_tokens
        self.output_tokens += reply.output_tokens
        self.seconds += reply.seconds
        self.transcript.append(reply.message)
        if reply.cut_off:
            raise ModelFailure("out_of_tokens")
        text, calls = _text_of(reply.message), reply.message.get("tool_calls")
        said = {"role": "assistant", "content": text}
        said |= {key: reply.message[key] for key in _ECHOED if reply.message.get(key)}
        if by_tools and calls and isinstance(calls, list):
            return self._make_calls(said, calls[:MAX_CALLS_A_TURN])
        self.messages.append(said | {"content": text or "(no reply)"})
        if not by_tools and (call := prompt.parse_reply(text)):
            answer = self._call(*call, note=text)
            self._show(answer)
            return bool(answer.reply["ok"])
        self._add(
            {
                "role": "user",
                "content": f"Nothing happened. {prompt.instructions[self.plan.protocol]}",
            }
        )
        return False

    def _make_calls(self, said: Json, calls: list[Any]) -> bool:
        read = [_read_call(call, f"{self.turns:04}{n:05}") for n, call in enumerate(calls)]
        self.messages.append(said | {"tool_calls": [call for call, _ in read]})
        answers = []
        for call, arguments in read:
            answers.append(self._call(call["function"]["name"], arguments, said["content"]))
            self._add({"role": "tool", "tool_call_id": call["id"], "content": answers[-1].text})
        if images := [answer.image for answer in answers if answer.image]:  # Tools give text only.
            self._show(Answer("The board now:", {}, images[-1]))
        return any(answer.reply["ok"] for answer in answers)

    def _call(self, name: str, arguments: Json | None, note: str = "") -> Answer:
        tools = {tool.name: tool for tool in self.prompt.tools}
        if name not in tools:
            return Answer(f"There is no such tool. Use {', '.join(tools)}.", {"ok": False})
        if arguments is None:
            return Answer("The arguments were not a JSON object. Send them again.", {"ok": False})
        chosen = {
            key: value for key, value in arguments.items() if key in self.prompt.model_arguments
        }
        chosen["note"] = self.provider.redact(str(chosen.get("note") or note))[-2000:]
        answer = tools[name].call(
            self.caller, chosen | self.prompt.runner_arguments | {"run_id": self.run_id}
        )
        if answer.reply["ok"]:
            self.state = answer.reply.get("state", answer.reply)
        return answer

    def _show(self, answer: Answer) -> None:
        self._add({"role": "user", "content": answer.text})
        if answer.image:
            url = f"data:image/png;base64,{base64.b64encode(answer.image).decode()}"
            parts = [{"type": "text", "text": answer.text}]
            image = {"type": "image_url", "image_url": {"url": url}}
            self.messages[-1] = {"role": "user", "content": [*parts, image]}

    def _add(self, message: Json) -> None:
        self.messages.append(message)
        self.transcript.append(message)


def _text_of(message: Json) -> str:
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return printable(str(content))


def _read_call(call: Any, spare_id: str) -> tuple[Json, Json | None]:
    """The call in a form that is safe to send back, and its arguments if they can be read.

    Servers refuse a history with malformed arguments, which would pass for their failure.
    """
    call = call if isinstance(call, dict) and isinstance(call.get("function"), dict) else {}
    name, arguments = (call.get("function", {}).get(key) for key in ("name", "arguments"))
    try:
        arguments = from_json(arguments or "{}") if not isinstance(arguments, dict) else arguments
    except (ValueError, TypeError):
        arguments = None
    arguments = arguments if isinstance(arguments, dict) else None
    function = {"name": str(name or "unnamed"), "arguments": json.dumps(arguments or {})}
    safe = call | {"id": str(call.get("id") or spare_id), "type": "function", "function": function}
    return safe, arguments
