"""Every limit on one turn's use of the model, checked before each paid call."""

import time
from dataclasses import dataclass, field
from typing import Any, Protocol

from bot.agent.model import ModelError, ModelReply, Prompt, Said, ToolOutput, Usage
from bot.agent.prices import Price
from bot.agent.schemas import spec_size

_CHARACTERS_PER_TOKEN = 3.5


class Wallet(Protocol):
    """The daily caps, shared by all turns and replicas."""

    async def reserve(self, most: float, if_abandoned: float) -> bool: ...

    async def settle(self, dollars: float) -> None:
        """Replaces the last reservation."""


@dataclass(frozen=True)
class Limits:
    calls: int
    seconds: float
    lookup_tokens: int
    task_tokens: int
    output_tokens: int


@dataclass
class Budget:
    limits: Limits
    price: Price
    wallet: Wallet
    is_task: bool = False
    """The turn has compared, composed, audited or read a file, which earns it more tokens."""
    rounds: int = 0
    dollars: float = 0
    calls: list[dict[str, Any]] = field(default_factory=list)
    """Every request sent, for the trace."""
    _tokens: int = 0
    _usages: list[Usage | None] = field(default_factory=list)
    _started: float = field(default_factory=time.monotonic)
    _reserved: float | None = None

    @property
    def seconds_left(self) -> float:
        return self.limits.seconds - (time.monotonic() - self._started)

    @property
    def usage(self) -> Usage | None:
        """None when the provider left any of it out: unknown is not zero."""
        known = [usage for usage in self._usages if usage]
        if len(known) < len(self._usages):
            return None
        return Usage(sum(usage.input for usage in known), sum(usage.output for usage in known))

    def calls_left(self, prompt: Prompt) -> int:
        allowed = self.limits.task_tokens if self.is_task else self.limits.lookup_tokens
        affordable = (allowed - self._tokens) // estimate_tokens(prompt)
        return min(self.limits.calls - self.rounds, affordable)

    async def reserve(self, prompt: Prompt) -> bool:
        """Charges the most that the call can cost, or only its prompt if this process dies."""
        tokens = estimate_tokens(prompt)
        dollars = self.price.of(Usage(tokens, self.limits.output_tokens, cache_written=tokens))
        if not await self.wallet.reserve(dollars, self.price.of(Usage(tokens, 0))):
            return False
        self._reserved = dollars
        self.dollars += dollars
        self.calls.append({"at": self._elapsed_ms(), "forced": prompt.forced_tool})
        return True

    async def settle(self, prompt: Prompt, reply: ModelReply) -> None:
        usage = reply.usage
        self.rounds += 1
        self._usages.append(usage)
        self._tokens += usage.input + usage.output if usage else estimate_tokens(prompt)
        tools = [call.name[:40] for call in reply.calls]
        self._close_call(usage=usage, tools=tools, request_id=reply.request_id)
        await self._charge(self.price.of(usage) if usage else None)

    async def settle_failure(self, error: ModelError) -> None:
        if self._reserved is not None:
            self._close_call(error=str(error), **error.details)
            await self._charge(None if error.billed else 0)

    async def _charge(self, dollars: float | None) -> None:
        """Where the cost is not known, the reservation stands."""
        assert self._reserved is not None
        reserved, self._reserved = self._reserved, None
        dollars = reserved if dollars is None else dollars
        self.dollars += dollars - reserved
        await self.wallet.settle(dollars)

    def _close_call(self, **outcome: Any) -> None:
        self.calls[-1] |= {"milliseconds": self._elapsed_ms() - self.calls[-1]["at"], **outcome}

    def _elapsed_ms(self) -> int:
        return round((time.monotonic() - self._started) * 1000)


def estimate_tokens(prompt: Prompt) -> int:
    characters = len(prompt.instructions)
    characters += sum(map(spec_size, prompt.tools))
    for item in prompt.transcript:
        match item:
            case Said(text=text) | ToolOutput(content=text):
                characters += len(text)
            case ModelReply():
                characters += len(item.text) + sum(len(call.arguments) for call in item.calls)
    return round(characters / _CHARACTERS_PER_TOKEN)
