"""OpenAI's two APIs on loopback, following a script or a `brain`."""

import asyncio
import json
from collections import deque
from dataclasses import dataclass, field
from uuid import uuid4

from aiohttp import web

from tests.fakes.loopback import Loopback
from tests.fakes.openai_rules import forced_tool, problems


@dataclass(frozen=True)
class Step:
    kind: str
    value: object = None
    delay: float = 0
    usage: tuple | str | None = "estimated"
    """Input and output tokens; None leaves usage out; by default, four characters a token."""


def calls(*named_arguments, **options):
    return Step("calls", named_arguments, **options)


def cut_off(*named_arguments):
    return Step("cut_off", named_arguments)


def text(words, **options):
    return Step("text", words, **options)


def refusal():
    return Step("refusal")


def error(status, code, retry_after=None, *, param=None, retry_after_ms=None):
    return Step("error", (status, code, retry_after, param, retry_after_ms))


def garbage(body="<html>Bad gateway</html>"):
    return Step("garbage", body)


def trickle():
    return Step("trickle")


def hang():
    return Step("text", "", delay=3_600)


@dataclass
class Request:
    """One request, read the same way for both APIs."""

    api: str
    body: dict
    size: int
    items: list = field(init=False)

    def __post_init__(self):
        self.items = self.body["messages" if self.api == "chat" else "input"]

    @property
    def forced(self):
        return forced_tool(self.body)

    @property
    def text(self):
        return "\n".join(
            i["content"]
            for i in self.items
            if i.get("role") in ("user", "assistant") and isinstance(i.get("content"), str)
        )

    @property
    def user_text(self):
        return [item["content"] for item in self.items if item.get("role") == "user"][-1]

    @property
    def tool_results(self):
        outputs = (i["content"] if i.get("role") == "tool" else i.get("output") for i in self.items)
        return [json.loads(output) for output in outputs if output]

    @property
    def round(self):
        return 1 + sum(i.get("type") == "reasoning" or "tool_calls" in i for i in self.items)


class FakeOpenAI(Loopback):
    api_key = "sk-test"

    def __init__(self):
        super().__init__()
        self.requests = []
        self.brain = None
        self.cancelled = 0
        self.dialect = "openai"
        """Or "gemini" or "mistral", whose compatible endpoints refuse some of OpenAI's fields."""
        self._script = deque()

    @property
    def base_url(self):
        return f"{self.url}/v1"

    def routes(self):
        return [
            web.post(f"/v1/{path}", self._receive) for path in ("responses", "chat/completions")
        ]

    def script(self, *steps):
        self._script.extend(steps)

    async def _receive(self, http):
        if http.headers.get("Authorization") != f"Bearer {self.api_key}":
            return _failure(401, "invalid_api_key")
        raw = await http.text()
        request = Request("chat" if "chat" in http.path else "responses", json.loads(raw), len(raw))
        self.requests.append(request)
        self.notify()
        if (refused := _unknown_fields(self.dialect, request.body)) is not None:
            return refused
        found = list(problems(request.api, request.body, self.dialect))
        if found := found or ([] if self._script or self.brain else ["nothing was scripted"]):
            self.violations += found
            return _failure(400, found[0])
        try:
            return await _play(
                self._script.popleft() if self._script else self.brain(request), request, http
            )
        except (asyncio.CancelledError, ConnectionError):
            self.cancelled += 1
            self.notify()
            raise


async def _play(step, request, http):
    await asyncio.sleep(step.delay)
    if step.kind == "error":
        return _failure(*step.value)
    if step.kind == "garbage":
        return web.Response(text=step.value)
    if step.kind == "trickle":
        stream = web.StreamResponse(headers={"Content-Type": "application/json"})
        await stream.prepare(http)
        while True:
            await stream.write(b" ")
            await asyncio.sleep(0.1)
    made = [
        (uuid4().hex, name, arguments if isinstance(arguments, str) else json.dumps(arguments))
        for name, arguments in (step.value if step.kind in ("calls", "cut_off") else ())
    ]
    estimated = (request.size // 4, len(json.dumps(step.value)) // 4)
    tokens = estimated if step.usage == "estimated" else step.usage
    body = (_chat if request.api == "chat" else _responses)(step, made, tokens)
    if request.api == "responses" and "include" not in request.body:
        del body["output"][0]["encrypted_content"]
    return web.json_response(body, headers={"x-request-id": f"req_{uuid4().hex}"})


def _responses(step, made, tokens):
    part = (
        {"type": "refusal", "refusal": "No."}
        if step.kind == "refusal"
        else {"type": "output_text", "text": step.value}
    )
    output = [
        {
            "type": "function_call",
            "id": f"fc_{key}",
            "call_id": key,
            "name": name,
            "arguments": arguments,
        }
        for key, name, arguments in made
    ] or [{"type": "message", "role": "assistant", "content": [part]}]
    reasoning = {
        "type": "reasoning",
        "id": "rs_1",
        "summary": [],
        "encrypted_content": "x",
        "status": None,
    }
    return {
        "status": "incomplete" if step.kind == "cut_off" else "completed",
        "output": [reasoning, *output],
        "usage": tokens and {"input_tokens": tokens[0], "output_tokens": tokens[1]},
    }


def _chat(step, made, tokens):
    tool_calls = [
        {
            "id": key,
            "type": "function",
            "function": {"name": name, "arguments": arguments},
            "extra_content": {"signature": key},
        }
        for key, name, arguments in made
    ]
    words = step.value if step.kind == "text" else None
    message = {"role": "assistant", "content": words, "tool_calls": tool_calls or None}
    return {
        "choices": [
            {"message": message, "finish_reason": "length" if step.kind == "cut_off" else "stop"}
        ],
        "usage": tokens and {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]},
    }


def _unknown_fields(dialect, body):
    if dialect == "gemini" and "store" in body:
        message = 'Invalid JSON payload received. Unknown name "store": Cannot find field.'
        return web.json_response([{"error": {"code": 400, "message": message}}], status=400)
    extra = [name for name in ("store", "max_completion_tokens") if name in body]
    if dialect == "mistral" and extra:
        detail = [{"type": "extra_forbidden", "loc": ["body", name]} for name in extra]
        return web.json_response({"object": "error", "message": {"detail": detail}}, status=422)
    return None


def _failure(status, code, retry_after=None, param=None, retry_after_ms=None):
    headers = {"Retry-After": retry_after, "retry-after-ms": retry_after_ms}
    headers = {name: str(value) for name, value in headers.items() if value is not None}
    body = {"error": {"message": f"Free text: {code}", "type": code, "code": code, "param": param}}
    return web.json_response(body, status=status, headers=headers | {"x-request-id": "req_failed"})
