"""Sees one claimed turn through: check access, work out the reply, store it, then deliver it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any, TypeVar

import structlog

from bot.base.logs import describe_error
from bot.base.reply import Mode, Reply
from bot.base.request import Request
from bot.serve.metrics import Metrics
from bot.slack.access import Directory
from bot.slack.api import Slack, SlackRefusedError, SlackUnclearError
from bot.slack.delivery import Delivery
from bot.slack.surface import SlackSurface
from bot.turn.app import App
from bot.turn.take import Outcome, take_turn
from bot.views.render import one_line
from db import turns
from db.engine import UNAVAILABLE
from db.turns import Turn
from tools.base.language import UserError

T = TypeVar("T")

MAX_ATTEMPTS = 5
"""Past this, a turn that has never produced a reply gets an apology instead."""
MAX_DELIVERY_ATTEMPTS = 100
_LONGEST_PAUSE_SECONDS = 60

log = structlog.get_logger()


class Responder:
    def __init__(self, app: App, slack: Slack, metrics: Metrics) -> None:
        self._app = app
        self._slack = slack
        self._metrics = metrics
        self._directory = Directory(slack, app.settings)

    async def respond(self, turn: Turn) -> None:
        db, request = self._app.db, Request.model_validate(turn.request)
        surface = SlackSurface(self._slack, self._directory, turn, request)
        started, ending = time.monotonic(), {}
        try:
            if turn.reply is None:
                outcome = await self._work_out(turn, request, surface)
                reply = outcome.reply
                if not await _persistently(
                    lambda: turns.store(db, turn, reply=reply, **outcome.columns)
                ):
                    return
                self._record(turn, outcome.columns, time.monotonic() - started)
            else:
                reply = Reply.model_validate(turn.reply)
            await Delivery(self._slack, turn, request).send(reply, resuming=turn.reply is not None)
        except (SlackUnclearError, SlackRefusedError, *UNAVAILABLE) as error:
            refused = isinstance(error, SlackRefusedError)
            cause = type(error).__name__ if isinstance(error, UNAVAILABLE) else str(error)
            log.warning("turn_interrupted", turn=turn.id, attempt=turn.attempt, cause=cause)
            if not refused and turn.attempt < MAX_DELIVERY_ATTEMPTS:
                pause = timedelta(seconds=min(2 ** (turn.attempt - 2), _LONGEST_PAUSE_SECONDS))
                await _persistently(lambda: turns.retry_later(db, turn, pause))
                return
            ending = {"ending": "undeliverable"}
        await _persistently(lambda: turns.finish(db, turn, **ending))
        await surface.stop_working()

    async def _work_out(self, turn: Turn, request: Request, surface: SlackSurface) -> Outcome:
        if turn.attempt > MAX_ATTEMPTS:
            return self._apology(turn, request)
        try:
            await self._directory.require_access(turn, request)
        except UserError as error:
            knowledge = await self._app.library.current()
            say = knowledge.search.language(request.text) or self._app.settings.kbli_language
            return _short(error.line(say), request, route="refused", ending="refused")
        try:
            return await take_turn(self._app, turn, surface)
        except (SlackUnclearError, *UNAVAILABLE):
            raise
        except Exception as error:
            log.error("turn_crashed", turn=turn.id, **describe_error(error))
            return self._apology(turn, request)

    def _apology(self, turn: Turn, request: Request) -> Outcome:
        line = self._app.settings.kbli_language(
            f"Sorry, something went wrong on my side (turn {turn.id}). Please try again.",
            f"Maaf, terjadi kesalahan di pihak saya (giliran {turn.id}). Silakan coba lagi.",
        )
        return _short(line, request, route="crashed", kind="crashed", ending="crashed")

    def _record(self, turn: Turn, columns: dict[str, Any], seconds: float) -> None:
        self._metrics.observe(columns, seconds)
        figures = {k: v for k, v in columns.items() if k not in ("memory", "trace")}
        log.info("turn", turn=turn.id, attempt=turn.attempt, seconds=round(seconds, 3), **figures)


def _short(line: str, request: Request, **columns: str) -> Outcome:
    """A click is answered to the clicker alone."""
    action = request.action
    mode: Mode = "post" if action is None else "home" if action.name == "home" else "private"
    return Outcome(Reply(messages=[one_line(line, mode)]), columns)


async def _persistently(write: Callable[[], Awaitable[T]]) -> T:
    """Outlasts a database restart. If the outage outlasts the lease, the worker cancels us."""
    while True:
        try:
            return await write()
        except UNAVAILABLE:
            await asyncio.sleep(0.25)
