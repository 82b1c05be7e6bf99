"""The sign that a turn is at work: Slack's own status, with its Stop button, or else the eyes."""

import asyncio
from typing import Any

from bot.slack.api import Method, Slack, SlackRefusedError, SlackUnclearError
from db.turns import Turn

_EYES = "eyes"
_CLEARING_PAUSES = (0, 1, 5, 15, 60, 120, 300)


class WorkingSign:
    def __init__(self, slack: Slack, turn: Turn, message_ts: str) -> None:
        self._slack = slack
        self._turn = turn
        self._message_ts = message_ts
        self._reaction = {"channel": turn.channel, "timestamp": message_ts, "name": _EYES}
        self._showing: asyncio.Task[None] | None = None
        # An earlier attempt may have died with either sign up.
        self._has_status = self._has_eyes = bool(message_ts) and turn.attempt > 1

    def show(self) -> None:
        if self._message_ts and self._showing is None:
            self._showing = asyncio.create_task(self._show())

    async def clear(self) -> None:
        if self._showing:
            await asyncio.wait([self._showing])
        if self._has_status:
            await clear_status(self._slack, self._turn.channel, self._turn.thread)
        if self._has_eyes:
            await _take_down(self._slack, self._slack.web.reactions_remove, self._reaction)
        self._has_status = self._has_eyes = False

    async def _show(self) -> None:
        slack, turn = self._slack, self._turn
        # A call that seems to fail may have worked, so each sign counts as up once it is tried.
        if _has_statuses(slack) and not slack.is_resting(slack.web.agents_sessions_setStatus):
            self._has_status = True
            if await slack.offer(
                slack.web.agents_sessions_setStatus,
                channel_id=turn.channel,
                thread_ts=turn.thread,
                status="processing",
                initiator_user_id=turn.user_id,
            ):
                return
        # Slack allows fewer removals than additions, so none is added while removals wait.
        if not slack.is_resting(slack.web.reactions_remove):
            self._has_eyes = True
            await slack.offer(slack.web.reactions_add, **self._reaction)


async def clear_status(slack: Slack, channel: str, thread: str) -> None:
    if _has_statuses(slack):
        idle = {"channel_id": channel, "thread_ts": thread, "status": "active"}
        await _take_down(slack, slack.web.agents_sessions_setStatus, idle)


def _has_statuses(slack: Slack) -> bool:
    return slack.may("assistant:write") and not slack.lacks(slack.web.agents_sessions_setStatus)


async def _take_down(slack: Slack, method: Method, arguments: dict[str, Any]) -> None:
    """Waits only briefly, and then keeps trying without holding up the thread."""

    async def keep_trying() -> None:
        for pause in _CLEARING_PAUSES:
            await asyncio.sleep(pause)
            try:
                await slack.call(method, needed=False, **arguments)
                return
            except SlackRefusedError:
                return
            except SlackUnclearError:
                continue

    await asyncio.wait([slack.in_background(keep_trying())], timeout=0.5)
