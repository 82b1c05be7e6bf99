"""Bolt's listeners. Each only filters and stores; Slack gets its ack after the commit."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from decimal import Decimal
from functools import partial
from typing import Any, TypeVar

import structlog
from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult

from bot.base.request import Click, Request, storable
from bot.base.settings import Settings
from bot.slack.access import Directory
from bot.slack.api import Slack, SlackError
from bot.slack.incoming import deleted_message, may_be_from_a_person, mentioned, read_message
from bot.slack.manifest import AUDIT_SHORTCUT
from bot.slack.working import clear_status
from bot.views import dialogs
from db import client_names, proposals, turns
from db.engine import UNAVAILABLE, Database
from db.turns import NewTurn
from tools.base.language import Language
from tools.base.remarks import Problem

Body = Mapping[str, Any]
T = TypeVar("T")

HOME = "home"
"""The thread of the turns that draw the Home tab."""

_ACK_WITHIN_SECONDS = 2.5
_SUGGESTED_CLIENTS = 20
# Long enough for one name to be typed.
_TYPIST_REMEMBERED_SECONDS = 10


async def _ack_rate_limit(body: Body, next_: Callable[[], Awaitable[None]]) -> BoltResponse | None:
    """Slack's notice that it is dropping our events is no event, so no listener gets it."""
    if body.get("type") == "app_rate_limited":
        structlog.get_logger().warning("slack_is_dropping_events")
        return BoltResponse(status=200, body="")
    await next_()
    return None


class Listeners:
    def __init__(self, db: Database, slack: Slack, settings: Settings) -> None:
        self._db = db
        self._slack = slack
        self._settings = settings
        self._directory = Directory(slack)
        self._storing: dict[tuple[str, str, bool], asyncio.Task[None]] = {}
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

        secret = settings.slack_signing_secret
        self.bolt = AsyncApp(
            client=slack.web,
            authorize=authorize,
            before_authorize=_ack_rate_limit,
            signing_secret=secret.get_secret_value() if secret else "",
            # By default Bolt acks first, and a crash would lose the event for good.
            process_before_response=True,
            request_verification_enabled=bool(secret),
        )
        # In Socket Mode, whatever has no listener gets no ack.
        anything = re.compile(".*")
        self.bolt.event(anything)(self._on_event)
        self.bolt.action(anything)(self._on_click)
        self.bolt.view(anything)(self._on_dialog)
        self.bolt.options(anything)(self._on_typing)
        self.bolt.shortcut(anything)(self._on_shortcut)

    async def _on_event(self, body: Body, event: Body) -> None:
        self.last_event_at = time.monotonic()
        match event["type"], event.get("tab"):
            case "app_home_opened", "home":
                user = event["user"]
                await self._store_click(user, HOME, user, body["event_id"], name="home")
            case "app_home_opened", "messages":
                self._suggest_prompts(event["channel"])
            case "agent_session_stopped", _:
                await self._on_stop(event)
            case "message", _ if deleted := deleted_message(event):
                await self._on_deletion(event["channel"], *deleted)
            case "message" | "app_mention", _ if may_be_from_a_person(event):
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
        # The copies come together, and one write serves both.
        key = (turn.channel, turn.event_key, addressed)
        if key not in self._storing:
            store = partial(turns.enqueue, self._db, turn, only_from_last_asker=not addressed)
            self._storing[key] = asyncio.create_task(_before_ack(store))
            self._storing[key].add_done_callback(lambda _: self._storing.pop(key))
        await asyncio.shield(self._storing[key])

    async def _on_deletion(self, channel: str, thread: str, ts: str) -> None:
        for turn_id in await _before_ack(
            lambda: turns.erase_message(self._db, channel, thread, ts)
        ):
            await proposals.erase_from_turn(self._db, turn_id)

    async def _on_stop(self, event: Body) -> None:
        channel, thread = event.get("channel") or event["channel_id"], event["thread_ts"]
        at = Decimal(event.get("event_ts") or time.time())
        await _before_ack(lambda: turns.stop(self._db, channel, thread, at))
        self._slack.in_background(clear_status(self._slack, channel, thread))

    def _suggest_prompts(self, channel: str) -> None:
        slack, prompts = self._slack, dialogs.suggested_prompts(self._settings.kbli_language)
        if slack.may("assistant:write"):
            suggest = slack.web.assistant_threads_setSuggestedPrompts
            slack.in_background(slack.offer(suggest, channel_id=channel, prompts=prompts))

    async def _on_shortcut(self, ack: AsyncAck, body: Body) -> None:
        if body["callback_id"] == AUDIT_SHORTCUT and (message := body.get("message")):
            said = read_message(message, self._slack.identity.user_id)
            request = said.model_copy(update={"shortcut": True})
            turn = NewTurn(
                body["channel"]["id"],
                message.get("thread_ts") or message["ts"],
                body["user"]["id"],
                # It begins with the message's ts, by which a deletion finds it.
                event_key=f"{message['ts']} {body['trigger_id']}",
                sent_at=Decimal(time.time()),
                is_message=True,
                request=request.model_dump(exclude_defaults=True),
            )
            await _before_ack(lambda: turns.enqueue(self._db, turn))
        await ack()

    async def _on_click(self, ack: AsyncAck, body: Body, action: Body) -> None:
        name = action["action_id"].partition(":")[0]
        container, message = body.get("container") or {}, body.get("message") or {}
        channel = container.get("channel_id") or (body.get("channel") or {}).get("id")
        if name != "link" and channel:
            ts = container.get("message_ts") or message["ts"]
            thread = message.get("thread_ts") or container.get("thread_ts") or ts
            key = f"{ts} {action['action_id']} {action.get('block_id')} {action.get('action_ts')}"
            place = channel, thread, body["user"]["id"], key
            click = {"name": name, "message_ts": ts} | _picked(action)
            if name == "save":
                # The trigger lasts three seconds, so this cannot wait in the queue.
                self._slack.in_background(self._ask_for_name(body["trigger_id"], place, click))
            else:
                await self._store_click(*place, **click)
        await ack()

    async def _ask_for_name(
        self, trigger: str, place: tuple[str, str, str, str], click: Body
    ) -> None:
        reference = " ".join([*place[:2], click["message_ts"], click["value"]])
        dialog = dialogs.save_dialog(reference, self._language_of(reference))
        if not await self._slack.offer(self._slack.web.views_open, trigger_id=trigger, view=dialog):
            await self._store_click(*place, **click)

    async def _on_typing(self, ack: AsyncAck, body: Body) -> None:
        """Anyone who sees a Save button can open its dialog, so names need a check of their own."""
        user = body["user"]["id"]
        try:
            async with asyncio.timeout(_ACK_WITHIN_SECONDS):
                await self._directory.require_access(
                    user, user, self._settings, _TYPIST_REMEMBERED_SECONDS
                )
                typed = storable(body.get("value") or "")
                names = await client_names.like(self._db, typed, _SUGGESTED_CLIENTS)
        except (Problem, SlackError, TimeoutError, *UNAVAILABLE):
            names = []
        await ack({"options": dialogs.client_options(names)})

    async def _on_dialog(self, ack: AsyncAck, body: Body, view: Body) -> None:
        reference = view["private_metadata"]
        channel, thread, ts, value = reference.split(" ", 3)
        names = dialogs.names_entered(view["state"]["values"])
        if len(names) != 1:
            errors = dialogs.one_name_please(self._language_of(reference))
            await ack(response_action="errors", errors=errors)
            return
        click = {"name": "save", "value": value, "message_ts": ts, "typed": storable(names[0])}
        await self._store_click(channel, thread, body["user"]["id"], view["id"], **click)
        await ack()

    def _language_of(self, reference: str) -> Language:
        """A Save button's value ends with its language."""
        ending = reference.rpartition(" ")[2]
        return next((each for each in Language if each == ending), self._settings.kbli_language)

    async def _store_click(
        self, channel: str, thread: str, user: str, key: str, **click: Any
    ) -> None:
        """As it came: only the turn knows what a button means."""
        request = Request(click=Click(**click)).model_dump(exclude_defaults=True)
        turn = NewTurn(channel, thread, user, f"{user} {key}", Decimal(time.time()), False, request)
        await _before_ack(lambda: turns.enqueue(self._db, turn))


def _picked(action: Body) -> dict[str, Any]:
    if not action.get("type", "").endswith("select"):
        return {"value": action.get("value", "")}
    options = action.get("selected_options") or filter(None, [action.get("selected_option")])
    return {"value": action["block_id"], "chosen": [option["value"] for option in options]}


async def _before_ack(write: Callable[[], Awaitable[T]]) -> T:
    """Rides out a short database outage: Slack sends events again, but never clicks."""
    give_up_at = time.monotonic() + _ACK_WITHIN_SECONDS
    while True:
        try:
            return await write()
        except UNAVAILABLE:
            if time.monotonic() > give_up_at:
                raise
            await asyncio.sleep(0.1)
