"""Sees one claimed turn through: check access, work out the reply, store it, then deliver it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from typing import Any, TypeVar

import structlog
from pydantic import ValidationError

from bot.base.logs import describe_error
from bot.base.reply import Mode, Reply
from bot.base.request import Request
from bot.serve.metrics import Metrics
from bot.slack.access import REMEMBER_SECONDS, Directory, NotAPersonError
from bot.slack.api import Slack, SlackError, SlackRefusedError, SlackUnclearError
from bot.slack.delivery import Delivery
from bot.slack.listeners import HOME
from bot.slack.surface import SlackSurface
from bot.turn.app import App
from bot.turn.take import Outcome, take_turn
from bot.views.dialogs import notice
from db import proposals, turns
from db.engine import UNAVAILABLE
from db.turns import Turn
from tools.base.language import Language
from tools.base.remarks import Problem, Remark

T = TypeVar("T")

MAX_ATTEMPTS = 5
"""A turn that has killed its worker this often gets an apology. Outages do not count."""
_WAIT_FOR_SLACK = timedelta(hours=24)
_UNREADABLE = {"route": "crashed", "kind": "crashed", "ending": "unreadable"}

log = structlog.get_logger()


class Responder:
    def __init__(self, app: App, slack: Slack, metrics: Metrics) -> None:
        self._app = app
        self._slack = slack
        self._metrics = metrics
        self._directory = Directory(slack)

    async def respond(self, turn: Turn) -> None:
        db, started = self._app.db, time.monotonic()
        try:
            request = Request.model_validate(turn.request)
        except ValidationError:
            request = None
        surface = SlackSurface(self._slack, self._directory, turn, request or Request())
        try:
            closing = await self._answer(turn, request, surface)
        except NotAPersonError:
            closing = {"route": "refused", "ending": "ignored", "request": None}
        except (SlackError, *UNAVAILABLE) as error:
            cause = str(error) if isinstance(error, SlackError) else type(error).__name__
            log.warning("turn_interrupted", turn=turn.id, attempt=turn.attempt, cause=cause)
            if not isinstance(error, SlackRefusedError) and turn.age < _WAIT_FOR_SLACK:
                culprit = "slack" if isinstance(error, SlackError) else "database"
                self._metrics.interrupted.labels(culprit).inc()
                await _persistently(lambda: turns.retry_later(db, turn, _pause(turn.outages)))
                return
            closing = {"ending": "undeliverable"}
        except asyncio.CancelledError:
            await surface.stop_working()
            await self._withdraw_previews_if_dropped(turn)
            raise
        await surface.stop_working()
        if figures := await _persistently(lambda: turns.finish(db, turn, **closing)):
            self._record(turn, asdict(figures), time.monotonic() - started)
        else:
            await self._withdraw_previews_if_dropped(turn)

    async def _withdraw_previews_if_dropped(self, turn: Turn) -> None:
        """A stopped or deleted turn works on for a moment, and may have stored one."""
        with suppress(TimeoutError, *UNAVAILABLE):
            async with asyncio.timeout(1):
                row = await turns.get(self._app.db, turn.id)
                if row and row.ending in ("stopped", "deleted"):
                    await proposals.erase_from_turn(self._app.db, turn.id)

    async def _answer(
        self, turn: Turn, request: Request | None, surface: SlackSurface
    ) -> dict[str, Any]:
        """Returns the columns to set as the turn finishes."""
        closing: dict[str, Any] = {}
        if turn.reply is None:
            outcome = await self._work_out(turn, request, surface)
            reply, columns = outcome.reply, outcome.columns
            if not await _persistently(
                lambda: turns.store(self._app.db, turn, reply=reply, **columns)
            ):
                return closing
        else:
            try:
                reply = Reply.model_validate(turn.reply)
            except ValidationError:
                reply = (await self._short(Remark("slack.other_version"), turn, request)).reply
                closing |= _UNREADABLE
        say = await self._language(request if reply.confidential or reply.attachments else None)
        delivery = Delivery(self._slack, self._directory, turn, request or Request(), say)
        if place := await delivery.send(reply):
            # Its buttons and follow-ups will come from there, and must find what it remembers.
            closing |= {"moved_from": turn.channel, "channel": place[0], "thread": place[1]}
        return closing

    async def _work_out(
        self, turn: Turn, request: Request | None, surface: SlackSurface
    ) -> Outcome:
        if request is None:
            return await self._short(Remark("slack.other_version"), turn, None, **_UNREADABLE)
        try:
            await self._require_access(turn, request)
        except Problem as refusal:
            return await self._short(
                refusal.remark, turn, request, route="refused", ending="refused"
            )
        try:
            if turn.attempt - turn.outages <= MAX_ATTEMPTS:
                return await take_turn(self._app, turn, surface)
        except (SlackUnclearError, *UNAVAILABLE):
            raise
        except Exception as error:
            log.error("turn_crashed", turn=turn.id, **describe_error(error))
        crashed = dict.fromkeys(("route", "kind", "ending"), "crashed")
        return await self._short(Remark("slack.crashed", turn=turn.id), turn, request, **crashed)

    async def _require_access(self, turn: Turn, request: Request) -> None:
        settings = self._app.settings
        # A message's own event says whether its channel is shared. A click or shortcut does not.
        max_age = 0 if request.click or request.shortcut else REMEMBER_SECONDS
        await self._directory.require_access(turn.user_id, turn.channel, settings, max_age)
        if request.shared_channel and not settings.kbli_allow_external:
            raise Problem("slack.shared_channel")

    async def _short(
        self, remark: Remark, turn: Turn, request: Request | None, **columns: str
    ) -> Outcome:
        """A click is answered to the clicker alone."""
        clicked = request is not None and request.click is not None
        mode: Mode = "home" if turn.thread == HOME else "private" if clicked else "post"
        line = notice(remark, await self._language(request), f"line-{turn.id}")
        return Outcome(Reply(messages=[line.model_copy(update={"mode": mode})]), columns)

    async def _language(self, request: Request | None) -> Language:
        spoken = request and (await self._app.library.current()).search.language(request.text)
        return spoken or self._app.settings.kbli_language

    def _record(self, turn: Turn, figures: dict[str, Any], seconds: float) -> None:
        known = {"route": "none"} | {k: v for k, v in figures.items() if v is not None}
        self._metrics.observe(known, seconds)
        log.info("turn", turn=turn.id, attempt=turn.attempt, seconds=round(seconds, 3), **known)


def _pause(outages: int) -> timedelta:
    """Short at first, so that answers follow soon after an outage of ordinary length."""
    return timedelta(seconds=min(0.5 * 2**outages, 8) if outages < 40 else 60)


async def _persistently(write: Callable[[], Awaitable[T]]) -> T:
    """Outlasts a database restart. If the outage outlasts the lease, the worker cancels us."""
    while True:
        try:
            return await write()
        except UNAVAILABLE:
            await asyncio.sleep(0.25)
