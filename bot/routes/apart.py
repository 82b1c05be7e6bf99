"""Runs work on the whole register in the job process, with a database connection of its own.

Plans of thousands of clients then never enter the server, whose memory would not shrink again.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from bot.routes.asked import Asked
from bot.views.drawn import Drawn, view
from bot.views.page import Page
from bot.views.render import draw
from tools.kbli.catalogue import Entry
from tools.menu.tool import Result
from tools.menu.turn_input import TurnInput

T = TypeVar("T")


@dataclass(frozen=True)
class Predrawn(Result):
    """What is left of a result once it has been drawn."""

    drawn: Drawn
    summary: dict[str, Any]
    shown: Sequence[Entry]
    proposal: str | None
    confidential: bool

    def entries(self) -> Sequence[Entry]:
        return self.shown

    def recap(self) -> dict[str, Any]:
        return self.summary

    def proposal_id(self) -> str | None:
        return self.proposal


@view.register
def _predrawn(result: Predrawn, page: Page) -> Drawn:
    return result.drawn


async def apart(turn: Asked, work: Callable[..., Awaitable[T]], *arguments: Any) -> T | Predrawn:
    """`work` gets the turn's `TurnInput` first. A `Result` comes back drawn, with its document."""
    turn.surface.show_working()
    known = TurnInput(**{field.name: getattr(turn, field.name) for field in fields(TurnInput)})
    async with turn.processes.slot(turn.user_id):
        return await turn.run_in_process(_work, known, work, arguments)


def _work(
    turn: TurnInput, work: Callable[..., Awaitable[T]], arguments: Sequence[Any]
) -> T | Predrawn:
    # Not returned: `asyncio.run` takes the repr of its task's result, and a plan's is huge.
    results: list[T] = []

    async def connected() -> None:
        try:
            results.append(await work(turn, *arguments))
        finally:
            await turn.db.close()

    asyncio.run(connected())
    (result,) = results
    if not isinstance(result, Result):
        return result
    drawn = draw(result, Page(turn.knowledge, turn.language, turn.id))
    if drawn.document:
        drawn = replace(drawn, attachments=[*drawn.attachments, drawn.document()], document=None)
    return Predrawn(
        drawn, result.recap(), result.entries(), result.proposal_id(), result.confidential
    )
