"""The one way out to Slack: posts to one place, each once, in the best form that Slack takes."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from bot.base.reply import Attachment, Block, Message
from bot.slack import files
from bot.slack.api import Method, Slack, SlackRefusedError
from bot.views.blocks import notification, simplified, split, texts, unformatted

_BAD_BLOCKS = (
    "invalid_blocks", "invalid_blocks_format", "invalid_arguments",
    "msg_blocks_too_long", "msg_too_long",
)  # fmt: skip
_NO_THREADS = ("restricted_action_non_threadable_channel", "cannot_reply_to_message")
_PLAIN_TEXT_LIMIT = 3_900


class Outbox:
    def __init__(self, slack: Slack, channel: str, thread: str | None, since: str | None) -> None:
        """`channel` may be a user. With `since`, it looks for what an earlier try has posted."""
        self._slack = slack
        self.channel = channel
        self.thread = thread
        self._since = since
        self._there: dict[str, str] | None = None

    async def post(self, message: Message) -> str:
        """Returns its ts."""
        try:
            return await self._post_blocks(message.blocks, message.delivery_id)
        except SlackRefusedError as error:
            if not (self.thread and error.code in _NO_THREADS):
                raise
        self.thread = self._there = None
        return await self.post(message)

    async def attach(self, attachment: Attachment) -> None:
        """Files carry no metadata, so the name must be one that no other answer uses."""
        if attachment.name not in await self._already_there():
            await files.upload(
                self._slack, self.channel, self.thread, attachment.name, attachment.data
            )

    async def _post_blocks(self, blocks: Sequence[Block], delivery_id: str) -> str:
        try:
            return await self._post_once(delivery_id, blocks=blocks, text=notification(blocks))
        except SlackRefusedError as error:
            if error.code not in _BAD_BLOCKS:
                raise
        if (plainer := simplified(blocks)) != blocks:
            *first, last = split(plainer)
            for number, part in enumerate(first):
                await self._post_blocks(part, f"{delivery_id}-{number}")
            return await self._post_blocks(last, delivery_id)
        text = "\n".join(unformatted(text) for block in blocks for text in texts(block))
        return await self._post_once(delivery_id, text=text[:_PLAIN_TEXT_LIMIT], mrkdwn=False)

    async def _post_once(self, delivery_id: str, **content: Any) -> str:
        if ts := (await self._already_there()).get(delivery_id):
            return ts
        posted = await self._slack.call(
            self._slack.web.chat_postMessage,
            channel=self.channel,
            thread_ts=self.thread,
            unfurl_links=False,
            unfurl_media=False,
            metadata={"event_type": "kbli_reply", "event_payload": {"id": delivery_id}},
            **content,
        )
        # A file needs the conversation's id, which only this gives for a user.
        self.channel = posted["channel"]
        return str(posted["ts"])

    async def _already_there(self) -> dict[str, str]:
        if self._there is None:
            there: dict[str, str] = {}
            # With no way to look, a possible second answer beats none.
            with suppress(SlackRefusedError):
                for message in await self._look():
                    payload = (message.get("metadata") or {}).get("event_payload") or {}
                    names = [file.get("name", "") for file in message.get("files", [])]
                    there |= dict.fromkeys([payload.get("id", ""), *names], str(message["ts"]))
            self._there = there
        return self._there

    async def _look(self) -> list[Any]:
        if self._since is None:
            return []
        if self.channel.startswith(("U", "W")):
            # `conversations.open` would need a scope that older installations lack.
            ims = await self._slack.pages(
                self._slack.web.users_conversations, "channels", types="im"
            )
            if not (theirs := [im["id"] for im in ims if im["user"] == self.channel]):
                return []
            self.channel = theirs[0]
        return await messages_since(self._slack, self.channel, self.thread, self._since)


async def show(slack: Slack, method: Method, blocks: Sequence[Block], **where: Any) -> None:
    """For what may safely be sent twice: an update, a note to one person, the Home tab."""

    async def send(blocks: Sequence[Block]) -> None:
        if method == slack.web.views_publish:
            await slack.call(method, view={"type": "home", "blocks": blocks}, **where)
        else:
            await slack.call(method, blocks=blocks, text=notification(blocks), **where)

    try:
        await send(blocks)
    except SlackRefusedError as error:
        if error.code not in _BAD_BLOCKS or simplified(blocks) == blocks:
            raise
        await send(simplified(blocks))


async def messages_since(slack: Slack, channel: str, thread: str | None, oldest: str) -> list[Any]:
    """Of a thread, or with none, of the channel itself."""
    method = slack.web.conversations_replies if thread else slack.web.conversations_history
    found = await slack.pages(
        method,
        "messages",
        channel=channel,
        oldest=oldest or None,
        include_all_metadata=True,
        **({"ts": thread} if thread else {}),
    )
    # Each page of a thread repeats its parent.
    return [*{message["ts"]: message for message in found}.values()]
