"""What the loop needs of a model, in no provider's terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from tools.menu.tool import Tool


@dataclass(frozen=True)
class Said:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Usage:
    input: int
    output: int
    cached: int = 0
    cache_written: int = 0


@dataclass(frozen=True)
class ModelReply:
    calls: Sequence[Call]
    text: str
    usage: Usage | None
    replay: Sequence[dict[str, Any]]
    """The provider's own items. They go back unchanged, or reasoning and signatures are lost."""
    cut_off: bool = False
    request_id: str | None = None


@dataclass(frozen=True)
class ToolOutput:
    call_id: str
    content: str


Item = Said | ModelReply | ToolOutput


@dataclass(frozen=True)
class Prompt:
    instructions: str
    tools: Sequence[Tool[Any]]
    transcript: Sequence[Item]
    forced_tool: str | None = None


class ModelError(Exception):
    """Its text names the cause without quoting the provider, so that it is safe to log and show."""

    def __init__(
        self,
        cause: str,
        *,
        retry: bool,
        billed: bool = False,
        wait: float | None = None,
        details: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(cause)
        self.retry = retry
        self.billed = billed
        self.wait = wait
        self.details = details or {}
        """The provider's identifiers: its status, error code, type, parameter and request id."""


class Model(Protocol):
    name: str

    async def respond(self, prompt: Prompt) -> ModelReply: ...
