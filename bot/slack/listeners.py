"""Bolt's listeners. Each only filters and stores a turn; Slack gets its ack after the commit."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from decimal import Decimal
from typing import Any, get_args

import structlog
from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult

from bot.base.request import Action, ActionName, Request, storable
from bot.slack.api import Slack, SlackRefusedError, SlackUnclearError, call
from bot.slack.incoming import is_from_a_person, mentioned, read_message
from bot.views.guide import save_dialog
from db import turns
from db.engine import UNAVAILABLE, Database
from db.turns import NewTurn
from tools.base.language import Language

Body = Mapping[str, Any]

_STORE_WITHIN_SECONDS = 2.5


async def _ack_rate_limit(body: Body, next_: Callable[[], Awaitable[None]]) -> BoltResponse | None:
    """Slack's notice that it is dropping our events is no event, so no listener gets it."""
    if body.get("type") == "app_rate_limited":
        structlog.get_logger().warning("slack_is_dropping_events")
        return BoltResponse(status=200, body="")
    await next_()
    return None


class Listeners:
    def __init__(self, db: Database, slack: Slack, signing_secret: str) -> None:
        self._db = db
        self._slack = slack
        self._dialogs: set[asyncio.Task[None]] = set()
        self.last_event_at = time.monotonic()

        # Bolt's own version would call Slack from the first listener.
        async def authorize() -> AuthorizeResult:
            me = slack.identity
            return AuthorizeResult(
                enterprise_id=me.enterprise_id,
                team_id=me.team_id,
                bot_user_id=me.user_id,
                bot_id=me.bot_id,
                bot_token=slack.web.token,
            )

        self.bolt = AsyncApp(
            client=slack.web,
            authorize=authorize,
            before_authorize=_ack_rate_limit,
            signing_secret=signing_secret,
            # By default Bolt acks first, and a crash would lose the event for good.
            process_before_response=True,
            request_verification_enabled=bool(signing_secret),
        )
        # In Socket Mode, whatever has no listener gets no ack.
        self.bolt.event(re.compile(".*"))(self._on_event)
        self.bolt.action(re.compile(".*"))(self._on_click)
        self.bolt.view(re.compile(".*"))(self._on_dialog)

    async def _on_event(self, body: Body, event: Body) -> None:
        self.last_event_at = time.monotonic()
        if event["type"] == "app_home_opened" and event.get("tab") == "home":
            user = event["user"]
            await self._store_action(user, "home", user, body["event_id"], Action(name="home"))
        elif event["type"] in ("message", "app_mention") and is_from_a_person(event):
            await self._on_message(event, bool(body.get("is_ext_shared_channel")))

    async def _on_message(self, event: Body, shared_channel: bool) -> None:
        # A mention arrives twice, as app_mention and as message. Both copies are judged alike.
        me, names = self._slack.identity.user_id, mentioned(event)
        direct = event.get("channel_type") == "im" or event["channel"].startswith("D")
        addressed = direct or me in names or event["type"] == "app_mention"
        thread = event.get("thread_ts") or event["ts"]
        in_thread = thread != event["ts"]
        if not addressed and (names or not in_thread):
            return
        situation = {
            "direct": direct,
            "mid_thread": in_thread and not direct,
            "shared_channel": shared_channel,
        }
        request = read_message(event, me).model_copy(update=situation)
        turn = NewTurn(
            event["channel"],
            thread,
            event["user"],
            event_key=event["ts"],
            sent_at=Decimal(event["ts"]),
            is_message=True,
            request=request.model_dump(exclude_defaults=True),
            client_msg_id=event.get("client_msg_id"),
        )
        await self._store(turn, only_from_last_asker=not addressed)

    async def _on_click(self, ack: AsyncAck, body: Body, action: Body) -> None:
        name = action["action_id"].partition(":")[0]
        container, message = body.get("container") or {}, body.get("message") or {}
        channel = container.get("channel_id") or (body.get("channel") or {}).get("id")
        if name in get_args(ActionName) and channel:
            ts = container.get("message_ts") or message["ts"]
            thread = message.get("thread_ts") or container.get("thread_ts") or ts
            clicked = Action(name=name, value=action.get("value", ""), message_ts=ts)
            key = f"{ts} {action['action_id']} {action.get('block_id')} {action.get('action_ts')}"
            if name == "save":
                # The trigger lasts three seconds, so this cannot wait in the queue.
                task = asyncio.create_task(self._ask_for_name(body, channel, thread, key, clicked))
                self._dialogs.add(task)
                task.add_done_callback(self._dialogs.discard)
            else:
                await self._store_action(channel, thread, body["user"]["id"], key, clicked)
        await ack()

    async def _ask_for_name(
        self, body: Body, channel: str, thread: str, key: str, clicked: Action
    ) -> None:
        turn_id, _, language = clicked.value.partition(" ")
        dialog = save_dialog(
            f"{channel} {thread} {clicked.message_ts} {turn_id}", Language(language)
        )
        try:
            await call(
                self._slack.web.views_open, trigger_id=body.get("trigger_id", ""), view=dialog
            )
        except (SlackRefusedError, SlackUnclearError):
            asking = clicked.model_copy(update={"value": turn_id})
            await self._store_action(channel, thread, body["user"]["id"], key, asking)

    async def _on_dialog(self, ack: AsyncAck, body: Body, view: Body) -> None:
        channel, thread, ts, turn_id = view["private_metadata"].split()
        name = storable(view["state"]["values"]["client"]["name"]["value"] or "")
        saving = Action(name="save", value=turn_id, message_ts=ts, typed=name)
        await self._store_action(channel, thread, body["user"]["id"], view["id"], saving)
        await ack()

    async def _store_action(
        self, channel: str, thread: str, user: str, key: str, action: Action
    ) -> None:
        request = Request(action=action).model_dump(exclude_defaults=True)
        await self._store(
            NewTurn(channel, thread, user, f"{user} {key}", Decimal(time.time()), False, request)
        )

    async def _store(self, turn: NewTurn, only_from_last_asker: bool = False) -> None:
        """Rides out a short database outage: Slack sends events again, but never clicks."""
        give_up_at = time.monotonic() + _STORE_WITHIN_SECONDS
        while True:
            try:
                return await turns.enqueue(
                    self._db, turn, only_from_last_asker=only_from_last_asker
                )
            except UNAVAILABLE:
                if time.monotonic() > give_up_at:
                    raise
                await asyncio.sleep(0.1)
