"""Sending generated requests through each door, and counting those that are accepted."""

import re
from collections import Counter, defaultdict
from itertools import cycle
from urllib.parse import quote

import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode

from tests.generated.operations import FED_IN, OPERATIONS
from tests.generated.pages import PAGES
from tests.support import mcp

ACCEPTED = "accepted"
SPOILT_ONE_IN = 5
DRAWS = 60
ODD_VALUES = ("", "0", "-1", "1.5", str(2**53), "9" * 30, "nan", "²", "0001-01-01", "9999-12-31")
ODD_VALUES += ("\0", "a\r\nb", "<b>'\"%s{}", "名", "x" * 300)
_IN_PATH = re.compile(r"[{<](?:[^<>]*:)?(\w+)[}>]")


def draw(operation, mode):
    """Return schemathesis's seeded cases for the operation: within its schema, or outside it."""
    cases = []

    @settings(max_examples=DRAWS, suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    collect()
    return cases


def arguments_of(case):
    body = case.body if isinstance(case.body, dict) else {}
    return {**case.query, **body, **case.path_parameters}


def filled(template, arguments):
    """Return the path, and the arguments that it leaves."""
    path = _IN_PATH.sub(lambda name: quote(str(arguments[name[1]]), safe=""), template)
    in_path = _IN_PATH.findall(template)
    return path, {k: v for k, v in arguments.items() if k not in in_path}


class Traffic:
    def __init__(self, world, browser):
        self.world, self.server, self.browser = world, world.server, browser
        self.outcomes = defaultdict(Counter)
        self._turns = defaultdict(lambda: cycle([False] * (SPOILT_ONE_IN - 1) + [True]))
        self.valid, self.invalid = {}, {}
        schema = schemathesis.openapi.from_url(f"{self.server.url}/openapi.json")
        for operation in (result.ok() for result in schema.get_all_operations()):
            name = operation.method.upper(), operation.path
            self.valid[name] = draw(operation, GenerationMode.POSITIVE)
            takes_any = list(operation.iter_parameters()) or list(operation.body)
            self.invalid[name] = draw(operation, GenerationMode.NEGATIVE) if takes_any else []

    def rest(self, method, template):
        name, world = f"{method} {template}", self.world
        holder, arguments = self._arguments(method, template)
        if next(self._turns[name]) and (invalid := self.invalid[method, template]):
            if world.chance(0.3):
                return self._as_generated(name, holder, world.one_of(*invalid))
            arguments = self._spoilt(arguments, method, template)
        key, headers = holder and holder.key, {}
        if key and world.chance(0.5):
            headers["Authorization"] = f"Bearer {key}"
        elif key:
            arguments = {"api_key": key} | arguments
        path, rest = filled(template, arguments)
        where = {"params" if method == "GET" else "json": rest}
        # The client's hook holds each reply to the OpenAPI document.
        response = self.server.http.request(method, path, headers=headers, **where)
        assert response.status_code < 500, (name, arguments, response.text)
        return self._note(name, holder, response.json())

    def tool(self, endpoint, tool, template):
        name = f"{endpoint} {tool}"
        holder, arguments = self._arguments("POST", template)
        if next(self._turns[name]):
            arguments = self._spoilt(arguments, "POST", template)
        keyed = {"api_key": holder.key} if holder else {}
        response = self.server.post(
            endpoint,
            jsonrpc="2.0",
            id=1,
            method="tools/call",
            params={"name": tool, "arguments": keyed | arguments},
        )
        assert "result" in response.json(), (name, arguments, response.text)
        result = response.json()["result"]
        text = mcp.text_of(result)
        assert text and not text.startswith("internal_error"), (name, arguments)
        if reply := result.get("structuredContent"):
            assert reply["ok"] != bool(result.get("isError"))
            self._note(name, holder, reply)
        else:  # A picture came in its place, so the run's state is read again.
            self.outcomes[name][text.partition(":")[0] if result.get("isError") else ACCEPTED] += 1
            if holder and "run_id" in arguments and not result.get("isError"):
                state = self.server.get(
                    "/api/state", api_key=holder.key, run_id=arguments["run_id"]
                )
                self.world.learn(holder, state.json())

    def page(self, rule):
        world, language = self.world, self.world.one_of("en", "zh")
        arguments = {k: v for k, v in PAGES[rule](world).items() if v is not None}
        arguments["lang"] = language
        if is_spoilt := next(self._turns[rule]):
            arguments[world.one_of(*arguments)] = world.one_of(*ODD_VALUES)
        path, query = filled(rule, arguments)
        headers = world.one_of({}, {"HX-Request": "true"})
        response = self.browser.get(path, params=query, headers=headers, follow_redirects=False)
        assert response.status_code < 500, response.url
        if not is_spoilt and (shown := re.search(r'<html lang="(\w+)', response.text)):
            assert shown[1] == language, response.url
        self.outcomes[rule][ACCEPTED if response.status_code < 400 else response.status_code] += 1

    def _arguments(self, method, template):
        generated = arguments_of(self.world.one_of(*self.valid[method, template]))
        holder, fed_in = OPERATIONS[template][1](self.world)
        return holder, {k: v for k, v in generated.items() if k not in FED_IN} | fed_in

    def _spoilt(self, arguments, method, template):
        """Return the arguments with one changed, so that a bad value meets a real run."""
        cases = self.world.one_of(self.valid, self.invalid)[method, template]
        generated = arguments_of(self.world.one_of(*cases))
        name = self.world.one_of(*sorted(FED_IN & {*generated, *arguments}) or ["api_key"])
        return arguments | {name: generated.get(name, self.world.one_of(*ODD_VALUES))}

    def _as_generated(self, name, holder, case):
        """Send a whole case that breaks the schema, whose body may not even be JSON."""
        headers = {"Authorization": f"Bearer {holder.key}"} if holder else {}
        checks = schemathesis.checks
        response = case.call_and_validate(
            headers=headers,
            checks=[
                checks.not_a_server_error,
                checks.content_type_conformance,
                checks.response_schema_conformance,
            ],
        )
        self._note(name, holder, response.json())

    def _note(self, name, holder, reply):
        self.outcomes[name][ACCEPTED if reply["ok"] else reply["error"]] += 1
        self.world.learn(holder, reply)
