"""The one way out to Slack. It posts each part of a stored reply once, however often it is run."""

import asyncio
from contextlib import suppress
from typing import Any

from bot.base.reply import Attachment, Message, Reply
from bot.base.request import Request
from bot.slack.api import Slack, SlackRefusedError, SlackUnclearError, call
from bot.slack.surface import thread_messages
from bot.views.blocks import notification, section, texts, unformatted
from db.turns import Turn

_BAD_BLOCKS = ("invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long")
_PLAIN_TEXT_LIMIT = 3_900
_PRIVATE_NOTE_SECONDS = 5


class Delivery:
    def __init__(self, slack: Slack, turn: Turn, request: Request) -> None:
        self._slack = slack
        self._web = slack.web
        self._turn = turn
        self._since = request.action.message_ts if request.action else request.ts
        self._already_there: set[str] = set()

    async def send(self, reply: Reply, *, resuming: bool) -> None:
        """After SlackUnclearError, call it again with `resuming`: it looks before it resends."""
        if resuming and any(message.mode in ("post", "update") for message in reply.messages):
            self._already_there = await self._posted_so_far()
        for message in reply.messages:
            await self._send(message)
        for attachment in reply.attachments:
            await self._upload(attachment)

    async def _send(self, message: Message) -> None:
        turn = self._turn
        content = {"blocks": message.blocks, "text": notification(message.blocks)}
        match message.mode:
            case "home":
                view = {"type": "home", "blocks": message.blocks}
                await call(self._web.views_publish, user_id=turn.user_id, view=view)
            case "private":
                where = {"channel": turn.channel, "thread_ts": turn.thread, "user": turn.user_id}
                # A note to one clicker is not worth holding up the thread for.
                with suppress(SlackUnclearError, TimeoutError):
                    async with asyncio.timeout(_PRIVATE_NOTE_SECONDS):
                        await call(self._web.chat_postEphemeral, **where, **content)
            case "update":
                try:
                    await call(
                        self._web.chat_update, channel=turn.channel, ts=message.update_ts, **content
                    )
                except SlackRefusedError:
                    await self._post(message)
            case "post":
                await self._post(message)

    async def _post(self, message: Message) -> None:
        if message.delivery_id in self._already_there:
            return
        envelope: dict[str, Any] = {
            "channel": self._turn.channel,
            "thread_ts": self._turn.thread,
            "unfurl_links": False,
            "unfurl_media": False,
            "metadata": {"event_type": "kbli_reply", "event_payload": {"id": message.delivery_id}},
        }
        post = self._web.chat_postMessage
        try:
            await call(post, blocks=message.blocks, text=notification(message.blocks), **envelope)
        except SlackRefusedError as error:
            if str(error) not in _BAD_BLOCKS:
                raise
            lines = (unformatted(text) for block in message.blocks for text in texts(block))
            await call(post, text="\n".join(lines)[:_PLAIN_TEXT_LIMIT], mrkdwn=False, **envelope)

    async def _upload(self, attachment: Attachment) -> None:
        # Files carry no metadata, so the name says which turn made them.
        stem, _, suffix = attachment.name.rpartition(".")
        name = f"{stem}-{self._turn.id}.{suffix}"
        if name in self._already_there:
            return
        try:
            await call(
                self._web.files_upload_v2,
                channel=self._turn.channel,
                thread_ts=self._turn.thread,
                filename=name,
                file=attachment.data,
            )
        except SlackRefusedError as error:
            line = f"I could not attach `{name}` · Berkas gagal dilampirkan: `{error}`"
            await self._post(Message(blocks=section(line), delivery_id=name))

    async def _posted_so_far(self) -> set[str]:
        try:
            messages = await thread_messages(self._slack, self._turn, self._since)
        except SlackRefusedError:
            # With no way to look, a possible second answer beats none.
            return set()
        ids = {
            ((m.get("metadata") or {}).get("event_payload") or {}).get("id", "") for m in messages
        }
        return ids | {file.get("name") for message in messages for file in message.get("files", [])}
