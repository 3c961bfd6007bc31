"""A server on loopback that answers as a test says, and replies in each provider's format."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.provider import play_well

THOUGHT = "Let me think."


class Seen(NamedTuple):
    path: str
    headers: str
    body: dict


def chat(message, finish="stop", prompt=900, completion=20, **usage):
    usage |= {"prompt_tokens": prompt, "completion_tokens": completion}
    return 200, {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}


def step(request, **more):
    """One right step a turn, so that a run has a history."""
    asked = [m for m in request["messages"] if m.get("content") != "Show me the board."]
    return play_well(request | {"messages": asked}, stride=1) | more


def events(*chunks):
    named = (f"event: {c['type']}\n" if "type" in c else "" for c in chunks)
    text = "".join(f"{n}data: {json.dumps(c)}\n\n" for n, c in zip(named, chunks, strict=True))
    return 200, text.encode(), {"Content-Type": "text/event-stream"}


def chat_stream(message):
    about = {"id": "x", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    calls = [each | {"index": 0} for each in message["tool_calls"]]
    deltas = [({"reasoning_content": THOUGHT}, None), ({"tool_calls": calls}, "tool_calls")]
    usage = {"prompt_tokens": 900, "completion_tokens": 20, "total_tokens": 920}
    chunks = [{"choices": [{"index": 0, "delta": d, "finish_reason": f}]} for d, f in deltas]
    return events(*(about | each for each in [*chunks, {"choices": [], "usage": usage}]))


def _next_move(first_text, turns):
    messages = [{"role": "user", "content": first_text}, *[{"role": "assistant"}] * turns]
    rules = {"role": "system", "content": ""}
    call = step({"messages": [rules, *messages], "tools": []})["tool_calls"][0]
    return json.loads(call["function"]["arguments"])


def _text(content):
    return content if isinstance(content, str) else content[0]["text"]


# Each of these thinks and makes one step, for 1,000 tokens in (400 cached) and 50 out.


def as_chat(request, field="reasoning_content"):
    _, body = chat(step(request, role="assistant", **{field: THOUGHT}), "tool_calls", 1000, 50)
    body["choices"][0] |= {"index": 0, "native_finish_reason": "tool_calls"}
    body["usage"] |= {"total_tokens": 1050, "prompt_cache_hit_tokens": 400}
    body["usage"] |= {"prompt_tokens_details": {"cached_tokens": 400}}
    body["usage"] |= {"completion_tokens_details": {"reasoning_tokens": 30}}
    about = {"id": "x", "object": "chat.completion", "created": 1, "model": request["model"]}
    return 200, about | body


def as_openrouter(request):
    _, body = as_chat(request, "reasoning")
    details = [{"type": "reasoning.text", "text": THOUGHT, "signature": "c2ln", "index": 0}]
    body["choices"][0]["message"]["reasoning_details"] = details
    return 200, body | {"provider": "Anthropic"}


def as_responses(request):
    turn = sum(each.get("type") == "function_call" for each in request["input"])
    first = next(each for each in request["input"] if each.get("role") == "user")
    summary = [{"type": "summary_text", "text": THOUGHT}]
    thought = {"type": "reasoning", "id": f"rs_{turn}", "summary": summary}
    call = {"type": "function_call", "id": f"fc_{turn}", "call_id": f"c{turn}"}
    move = json.dumps(_next_move(_text(first["content"]), turn))
    output = [
        thought | {"encrypted_content": "c2ln"},
        call | {"name": "move_action", "arguments": move},
    ]
    usage = {"input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050}
    usage |= {"input_tokens_details": {"cached_tokens": 400}}
    usage |= {"output_tokens_details": {"reasoning_tokens": 30}}
    about = {"id": f"resp_{turn}", "object": "response", "created_at": 1, "status": "completed"}
    return 200, about | {"model": request["model"], "output": output, "usage": usage}


def as_anthropic(request):
    turn = sum(each["role"] == "assistant" for each in request["messages"])
    move = _next_move(_text(request["messages"][0]["content"]), turn)
    thought = {"type": "thinking", "thinking": THOUGHT, "signature": "c2ln"}
    call = {"type": "tool_use", "id": f"toolu_{turn}", "name": "move_action", "input": move}
    usage = {"input_tokens": 600, "cache_read_input_tokens": 400, "output_tokens": 50}
    message = {"id": "msg", "type": "message", "role": "assistant", "model": request["model"]}
    if not request.get("stream"):
        return 200, message | {
            "content": [thought, call],
            "stop_reason": "tool_use",
            "usage": usage,
        }
    delta = {"type": "input_json_delta", "partial_json": json.dumps(move)}
    return events(
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": thought},
        {"type": "content_block_stop", "index": 0},
        {"type": "content_block_start", "index": 1, "content_block": call | {"input": {}}},
        {"type": "content_block_delta", "index": 1, "delta": delta},
        {"type": "content_block_stop", "index": 1},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage},
        {"type": "message_stop"},
    )


def as_gemini(request):
    turn = sum(each["role"] == "model" for each in request["contents"])
    move = _next_move(request["contents"][0]["parts"][0]["text"], turn)
    call = {"functionCall": {"name": "move_action", "args": move}, "thoughtSignature": "c2ln"}
    content = {"role": "model", "parts": [{"text": THOUGHT, "thought": True}, call]}
    usage = {"promptTokenCount": 1000, "cachedContentTokenCount": 400, "totalTokenCount": 1050}
    usage |= {"candidatesTokenCount": 20, "thoughtsTokenCount": 30}
    return 200, {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "usageMetadata": usage,
    }


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append(Seen(self.path, str(self.headers), request))
        status, body, *headers = self.server.answer(request)
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **dict(*headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        body = json.dumps(body).encode() if isinstance(body, dict | list) else body
        for piece in [body] if isinstance(body, bytes) else body:
            self.wfile.write(piece)

    def log_message(self, *arguments):
        pass


class Endpoint(ThreadingHTTPServer):
    """`answer` takes a request's body, and returns a status, a body and perhaps headers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seen, self.answer = [], as_chat
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()
