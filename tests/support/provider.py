"""A local OpenAI-compatible server. The model's name chooses how it behaves."""

import base64
import json
import re
import sys
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from colosseum.games.sokoban.board import Level
from colosseum.games.sokoban.distances import solve
from tests.support.client import ROOT
from tests.support.words import grid_in

KEY = "sk-test-0123456789"


def call(name, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    calls = [{"id": "c1", "type": "function", "function": {"name": name, "arguments": text}}]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def say(text):
    return {"role": "assistant", "content": text}


@cache
def route(grid):
    return solve(Level.from_grid(grid))


def first_grid(messages):
    content = next(message["content"] for message in messages if message["role"] == "user")
    if isinstance(content, str):
        return grid_in(content)
    sys.path.insert(0, str(ROOT / "examples"))
    from visual_agent import read_grid

    return tuple(read_grid(base64.b64decode(content[1]["image_url"]["url"].partition(",")[2])))


def play_well(request, stride=1000):
    """Optimal at Sokoban, `stride` steps a turn; brackets its power at artillery."""
    messages, by_tools = request["messages"], "tools" in request
    if "artillery" in messages[0]["content"]:
        heard = "\n".join(m["content"] for m in messages if m["role"] in ("user", "tool"))
        this_map = re.split(r"Map \d+ of 10", heard)[-1]
        shots = re.findall(r"power ([\d.]+): \w+, (short|long)", this_map)
        low = max((float(power) for power, side in shots if side == "short"), default=0)
        high = min((float(power) for power, side in shots if side == "long"), default=100)
        aim = {"angle": 50 if "your right" in this_map else 130, "power": (low + high) / 2}
        return call("arena_fire", aim) if by_tools else say("FIRE: {angle}, {power}".format(**aim))
    done = stride * sum(message["role"] == "assistant" for message in messages)
    moves = route(first_grid(messages))[done : done + stride]
    if not moves:
        return say("Done.")
    return call("move_action", {"moves": moves}) if by_tools else say(f"So:\n**Moves:** {moves}.")


def clumsy(request):
    """Malformed arguments, an unknown tool and an empty reply; then the answer."""
    turn = sum(message["role"] == "assistant" for message in request["messages"])
    slips = [call("move_action", '{"moves": "up'), call("teleport", {}), say("")]
    if turn < len(slips):
        return slips[turn]
    return play_well(request | {"messages": request["messages"][:2]})


MODELS = {
    "good": play_well,
    "stepwise": lambda request: play_well(request, stride=3),
    "clumsy": clumsy,
    "quitter": lambda request: call("move_action", {"resign": True}),
    "babbler": lambda request: say(f"<script>alert(1)</script> {KEY} \x1b[2J"),
    "starer": lambda request: call("get_state", {"mode": "daily"}),
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        provider = self.server.provider
        with provider.counting:
            provider.requests.append((time.monotonic(), request))
            number = len(provider.requests)
        time.sleep(provider.delay)
        if self.path != "/v1/chat/completions":
            return self.send(200, b"<html>Welcome</html>", {"Content-Type": "text/html"})
        if provider.needs_key and (given := self.headers["Authorization"]) != f"Bearer {KEY}":
            return self.fail(401, f"Incorrect API key provided: {given}")
        if request["model"] not in MODELS:
            return self.fail(404, f"The model {request['model']} does not exist")
        for message in request["messages"]:  # As strict as real servers are.
            for each in message.get("tool_calls", []):
                json.loads(each["function"]["arguments"])
        return self.answer(request, provider.fault(number, request))

    def answer(self, request, fault):
        match fault:
            case "429":
                return self.fail(429, "Slow down", {"Retry-After": "1"})
            case "500":
                return self.fail(500, f"Broken for {KEY}", {"Retry-After-Ms": "1"})
            case "outage":
                return self.fail(503, "No worker for this context length")
            case "context":
                return self.fail(400, "This model's maximum context length is 10 tokens")
            case "greedy":
                return self.fail(400, "'max_tokens' is too large for the maximum context length")
            case "unreadable":
                return self.send(400, {"error": {"message": "Bad call", "code": "tool_use_failed"}})
            case "silent":
                usage = {"completion_tokens": 0}
                return self.send(200, {"choices": [{"message": say(None)}], "usage": usage})
            case "blind":
                return self.fail(500, "image input is not supported", {"X-Should-Retry": "false"})
            case "empty":
                return self.send(200, {"choices": []})
            case "cut":
                return self.send(200, b'{"choices": [{"mess')
        finish = "length" if fault == "length" else "stop"
        choice = {"index": 0, "message": MODELS[request["model"]](request), "finish_reason": finish}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        about = {"id": "x", "object": "chat.completion", "created": 0, "model": request["model"]}
        return self.send(200, about | {"choices": [choice], "usage": usage})

    def fail(self, status, message, headers=None):
        self.send(status, {"error": {"message": message}}, headers)

    def send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(data))}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class FakeProvider:
    def __init__(self, delay=0.0):
        self.delay, self.needs_key, self.requests = delay, False, []
        self.counting = threading.Lock()
        self.fault = lambda number, request: None
        ThreadingHTTPServer.request_queue_size = 64
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
