"""What a route is given, and what it gives back."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from bot.base.memory import Memory, ThreadState
from bot.base.process import Processes
from bot.base.reply import Remarked
from bot.base.request import Request, Surface
from bot.base.settings import Settings
from bot.views.page import Page
from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Remark
from tools.kbli.company import Profile
from tools.menu.tool import Result
from tools.menu.turn_input import TurnInput

T = TypeVar("T")

COMPLETE_ENDINGS = ("answered", "forced_answer", "no_model", "bad_input")
_PROGRESS_EVERY_SECONDS = 8


@dataclass(frozen=True)
class Past:
    request: Request
    memory: Memory


@dataclass(frozen=True, kw_only=True)
class Asked(TurnInput):
    """A turn's whole input. A route that reads the message differently makes a copy."""

    request: Request
    state: ThreadState
    past: Sequence[Past]
    settings: Settings
    surface: Surface
    processes: Processes
    overhear: Callable[[], Awaitable[Sequence[Request] | None]]
    """What others said in the thread since we last read it; None when it cannot be read."""

    @property
    def page(self) -> Page:
        return Page(self.knowledge, self.language, self.id)

    async def requests_with_files(self) -> list[Request]:
        earlier = [*(past.request for past in self.past), *(await self.overhear() or ())]
        return [request for request in (*earlier, self.request) if request.has_files]

    async def apart(self, work: Callable[..., Awaitable[Any]], *arguments: Any) -> Any:
        from bot.routes.apart import apart  # It imports this module.

        return await apart(self, work, *arguments)

    async def run_in_process(self, job: Callable[..., T], *arguments: Any) -> T:
        due = 0.0

        async def show(done: int, total: int) -> None:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + _PROGRESS_EVERY_SECONDS
                line = word(Remark("turn.progress", done=done, total=total), self.language)
                await self.surface.show_progress(line)

        return await self.processes.run(job, *arguments, on_progress=show)


@dataclass(frozen=True)
class Handled:
    """How a request was dealt with, whichever route it took."""

    results: Sequence[Result]
    kind: str
    route: str = "command"
    ending: str = "answered"
    notices: Sequence[Remark] = ()
    language: Language | None = None
    """When the route knows better than the turn's input."""
    company: Profile | None = None
    """What the thread holds from now on. None leaves it as it is."""
    supposed: Profile | None = None
    overheard: Sequence[Request] | None = None
    confidential: bool = False
    """It may name clients, whatever its results are."""
    figures: dict[str, Any] = field(default_factory=dict)
    """Columns of the turn's row: rounds, tokens, cost, tool calls and trace."""


def refused(remark: Remark, language: Language | None = None) -> Handled:
    return Handled([Remarked(remark)], "bad_input", ending="bad_input", language=language)
