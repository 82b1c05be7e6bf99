"""The agent loop: ask the model, run its calls, and stop for a named reason."""

import asyncio
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

import structlog

from bot.agent.budget import Budget
from bot.agent.model import Item, Model, ModelError, ModelReply, Prompt
from bot.agent.toolbox import Toolbox

Ending = Literal[
    "answered", "forced_answer", "plain_text", "out_of_rounds",
    "deadline", "token_budget", "spend_cap", "model_error", "no_model",
]  # fmt: skip

_TRIES = 3
# A first try may take this share of the deadline. After a timeout, the next gets twice as long.
_FIRST_TRY_SHARE = 0.25
_SHORTEST_TRY_SECONDS = 4.0


@dataclass(frozen=True)
class Stop:
    ending: Ending
    text: str = ""
    """The model's words if it replied in plain text, or the cause of a model error."""


@cache
def instructions() -> str:
    return (Path(__file__).parent / "prompt.md").read_text(encoding="utf-8")


async def run_loop(model: Model, opening: Sequence[Item], toolbox: Toolbox, budget: Budget) -> Stop:
    """What the tools found stays in the toolbox, however this ends."""
    try:
        async with asyncio.timeout(budget.seconds_left):
            return await _rounds(model, list(opening), toolbox, budget)
    except TimeoutError:
        await budget.settle_failure(_no_answer())
        return Stop("deadline")
    except ModelError as error:
        return Stop("model_error", str(error))


async def _rounds(model: Model, transcript: list[Item], toolbox: Toolbox, budget: Budget) -> Stop:
    while True:
        prompt = Prompt(instructions(), toolbox.tools, transcript)
        calls_left = budget.calls_left(prompt)
        if calls_left < 1:
            return Stop("token_budget")
        last = calls_left == 1 or toolbox.going_in_circles
        reply = await _ask(model, replace(prompt, forced_tool="answer" if last else None), budget)
        if reply is None:
            return Stop("spend_cap")
        if reply.cut_off:
            return Stop("model_error", "its reply was cut off")
        if not reply.calls:
            return Stop("plain_text", reply.text)

        transcript += [reply, *await toolbox.run(reply.calls)]
        budget.is_task |= toolbox.kind is not None
        if toolbox.finished:
            return Stop("forced_answer" if last else "answered")
        if last:
            return Stop("out_of_rounds")


async def _ask(model: Model, prompt: Prompt, budget: Budget) -> ModelReply | None:
    """None when the day's spend does not allow the call."""
    failures, patience = 0, max(budget.limits.seconds * _FIRST_TRY_SHARE, _SHORTEST_TRY_SECONDS)
    while await budget.reserve(prompt):
        try:
            async with asyncio.timeout(patience):
                reply = await model.respond(prompt)
        except TimeoutError:
            error, patience = _no_answer(), patience * 2
        except ModelError as failure:
            error = failure
        else:
            await budget.settle(prompt, reply)
            return reply
        structlog.get_logger().warning(
            "model_call_failed", model=model.name, cause=str(error), **error.details
        )
        await budget.settle_failure(error)
        failures += 1
        wait = random.uniform(0.25, 0.5) * failures if error.wait is None else error.wait
        if not error.retry or failures == _TRIES or wait >= budget.seconds_left:
            raise error
        await asyncio.sleep(wait)
    return None


def _no_answer() -> ModelError:
    return ModelError("the provider did not answer in time", retry=True, billed=True, wait=0)
