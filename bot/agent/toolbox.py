"""Runs one turn's tool calls. Whatever goes wrong goes back to the model as a result."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import structlog
from pydantic import ValidationError
from pydantic_core import from_json

from bot.agent.grounding import ungrounded
from bot.agent.model import Call, ToolOutput
from bot.agent.truncation import compact, fit
from bot.base.logs import describe_error
from tools.base.remarks import Problem
from tools.base.text import shorten
from tools.menu.tool import Result, Tool
from tools.menu.turn_input import CallError, TurnInput, UngroundedError

MAX_REPEATS = 3
MAX_CALLS_A_ROUND = 10

log = structlog.get_logger()


@dataclass(frozen=True)
class ToolRun:
    tool: str
    arguments: str
    milliseconds: float
    error: str | None
    cached: bool


@dataclass(frozen=True)
class Outcome:
    payload: dict[str, Any]
    tool: Tool[Any] | None = None
    result: Result | None = None


class Toolbox:
    def __init__(
        self, tools: Sequence[Tool[Any]], turn: TurnInput, in_words: Callable[[Any], Any]
    ) -> None:
        self.tools = tools
        self.turn = turn
        self._in_words = in_words
        self.runs: list[ToolRun] = []
        self.results: list[tuple[Tool[Any], Result]] = []
        self.going_in_circles = False
        self._cache: dict[str, asyncio.Task[Outcome]] = {}
        self._times_called: Counter[str] = Counter()
        self._rounds: list[frozenset[str]] = []

    @property
    def finished(self) -> bool:
        return any(tool.ends_turn for tool, _ in self.results)

    @property
    def kind(self) -> str | None:
        return next((tool.kind for tool, _ in reversed(self.results) if tool.kind), None)

    async def run(self, calls: Sequence[Call]) -> list[ToolOutput]:
        """In parallel, with one output for every call, as providers demand."""
        keys = [_identity(call) for call in calls]
        outcomes = await asyncio.gather(*map(self._run_one, calls, keys, range(len(calls))))
        # Codes count as returned only now, so no answer can rest on a result it has not read.
        for key, outcome in zip(keys, outcomes, strict=True):
            if outcome.tool and outcome.result:
                self.turn.given.add(outcome.result.entries())
                self.turn.given.texts.append(compact(outcome.payload))
                if all(outcome.result is not result for _, result in self.results):
                    self.results.append((outcome.tool, outcome.result))
            elif outcome.payload["error"] == UngroundedError.kind:
                # A later search can mend this one.
                self._cache.pop(key, None)
        self._rounds.append(frozenset(keys))
        self.going_in_circles |= _ends_in_a_cycle(self._rounds)
        return [
            ToolOutput(call.id, compact(outcome.payload))
            for call, outcome in zip(calls, outcomes, strict=True)
        ]

    async def _run_one(self, call: Call, key: str, position: int) -> Outcome:
        started, cached = time.perf_counter(), key in self._cache
        self._times_called[key] += 1
        if self._times_called[key] > MAX_REPEATS:
            self.going_in_circles = True
            outcome = _error("repeated_call", "Refused: you made this call already. Answer now.")
        elif position >= MAX_CALLS_A_ROUND:
            outcome = _error("too_many_calls", f"At most {MAX_CALLS_A_ROUND} calls at once.")
        else:
            if not cached:
                self._cache[key] = asyncio.create_task(self._execute(call))
            outcome = await self._cache[key]
        name = call.name if any(tool.name == call.name for tool in self.tools) else "unknown"
        elapsed = round((time.perf_counter() - started) * 1000, 1)
        error = None if outcome.result else outcome.payload["error"]
        self.runs.append(ToolRun(name, shorten(key, 1_000), elapsed, error, cached))
        return outcome

    async def _execute(self, call: Call) -> Outcome:
        tool = next((tool for tool in self.tools if tool.name == call.name), None)
        if tool is None:
            return _error("unknown_tool", f"Use one of: {', '.join(t.name for t in self.tools)}.")
        try:
            arguments = tool.arguments.model_validate_json(compact(_parse(call.arguments)))
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            return _error("invalid_arguments", "; ".join(problems))
        except ValueError:
            return _error("invalid_arguments", "The arguments are not valid JSON.")
        try:
            if invented := ungrounded(arguments.prose(), self.turn):
                raise UngroundedError(invented)
            result = await tool.run(arguments, self.turn)
            return Outcome(fit(self._in_words(result.for_model()), tool.result_limit), tool, result)
        except Problem as problem:
            return _error(CallError.kind, self._in_words(problem.remark))
        except CallError as error:
            return _error(error.kind, str(error))
        except Exception as error:
            log.error("tool_failed", tool=tool.name, **describe_error(error))
            return _error("tool_failed", f"{tool.name} failed. Answer with what you have.")


def _error(kind: str, message: str) -> Outcome:
    return Outcome({"error": kind, "message": shorten(message, 600)})


def _parse(arguments: str) -> Any:
    return _without_nulls(from_json(arguments.encode(errors="replace") or b"{}"))


def _without_nulls(value: Any) -> Any:
    """Null means "use the default". Keys are sorted so that equal calls look equal."""
    match value:
        case dict():
            return {k: _without_nulls(v) for k, v in sorted(value.items()) if v is not None}
        case list():
            return [_without_nulls(item) for item in value]
        case str():
            return value.replace("\0", "")
    return value


def _identity(call: Call) -> str:
    try:
        return f"{call.name!a} {compact(_parse(call.arguments))}"
    except ValueError:
        return f"{call.name!a} {call.arguments!a}"


def _ends_in_a_cycle(rounds: Sequence[frozenset[str]]) -> bool:
    """A, B, A, B or longer. A plain A, A, A runs into the limit on repeats instead."""
    periods = range(2, len(rounds) // 2 + 1)
    return any(rounds[-period:] == rounds[-2 * period : -period] for period in periods)
