"""Where each part of a stored reply goes. Client records go only where staff alone can read."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import structlog

from bot.base.reply import Attachment, Message, Reply
from bot.base.request import Request
from bot.slack import files
from bot.slack.access import Directory
from bot.slack.api import Slack, SlackRefusedError, SlackUnclearError
from bot.slack.outbox import Outbox, show
from bot.views.dialogs import notice
from db.turns import Turn
from tools.base.language import Language
from tools.base.remarks import Remark

_PRIVATE_NOTE_SECONDS = 5
_CANNOT_POST_HERE = (
    "not_in_channel", "channel_not_found", "restricted_action",
    "restricted_action_read_only_channel", "restricted_action_thread_locked",
)  # fmt: skip
_RESUMED_WITHIN = timedelta(days=7)
_MOST_DIRECT_COPIES = 50

log = structlog.get_logger()


class Delivery:
    """After SlackUnclearError, run it again with the stored reply: it looks before it resends."""

    def __init__(
        self, slack: Slack, directory: Directory, turn: Turn, request: Request, say: Language
    ) -> None:
        self._slack = slack
        self._directory = directory
        self._turn = turn
        self._request = request
        self._say = say
        self._since = None if turn.reply is None else _origin_ts(request)
        self._here = Outbox(slack, turn.channel, turn.thread, self._since)

    async def send(self, reply: Reply) -> tuple[str, str] | None:
        """Returns the channel and thread where the answer stands, if not where it was asked."""
        for message in reply.messages:
            if message.mode in ("home", "private"):
                await self._show_to_asker(message)
        public = [message for message in reply.messages if message.mode in ("post", "update")]
        if not (public or reply.attachments):
            return None
        if (
            reply.confidential
            and not (await self._directory.audience(self._turn.channel)).staff_only
        ):
            place = await self._send_directly(public, reply.attachments)
            await self._say_where_it_went(public)
            return place
        try:
            unplaced = [message for message in public if not await self._updated(message)]
            return await self._send_to(self._here, unplaced, reply.attachments)
        except SlackRefusedError as error:
            if error.code not in _CANNOT_POST_HERE:
                raise
        return await self._send_directly(public, reply.attachments)

    async def _show_to_asker(self, message: Message) -> None:
        slack, turn = self._slack, self._turn
        if message.mode == "home":
            return await show(slack, slack.web.views_publish, message.blocks, user_id=turn.user_id)
        where = {"channel": turn.channel, "thread_ts": note_thread(turn, self._request)}
        try:
            async with asyncio.timeout(_PRIVATE_NOTE_SECONDS):
                note = slack.web.chat_postEphemeral
                await show(slack, note, message.blocks, user=turn.user_id, **where)
        except (SlackUnclearError, TimeoutError) as error:
            # A note to one clicker is not worth holding up the thread for.
            raise SlackRefusedError("chat.postEphemeral", "given up") from error

    async def _updated(self, message: Message) -> bool:
        if message.mode == "update":
            where = {"channel": self._turn.channel, "ts": message.update_ts}
            with suppress(SlackRefusedError):
                await show(self._slack, self._slack.web.chat_update, message.blocks, **where)
                return True
        return False

    async def _send_directly(
        self, messages: Sequence[Message], attachments: Sequence[Attachment]
    ) -> tuple[str, str] | None:
        direct = Outbox(self._slack, self._turn.user_id, None, self._since)
        return await self._send_to(direct, messages, attachments)

    async def _say_where_it_went(self, messages: Sequence[Message]) -> None:
        """A preview that the reply would have replaced is taken down."""
        note = notice(Remark("slack.sent_directly"), self._say, f"directly-{self._turn.id}")
        stale = [
            note.model_copy(update={"mode": m.mode, "update_ts": m.update_ts}) for m in messages
        ]
        if not any([await self._updated(each) for each in stale]):
            with suppress(SlackRefusedError):
                await self._here.post(note)

    async def _send_to(
        self, outbox: Outbox, messages: Sequence[Message], attachments: Sequence[Attachment]
    ) -> tuple[str, str] | None:
        posted = [(await outbox.post(message), message) for message in messages]
        for attachment in attachments:
            named = _marked(attachment, str(self._turn.id))
            await _attach(outbox, named, self._say, self._turn.outages < files.PATIENT_TRIES)
        if outbox.thread or not posted:
            return None
        with_buttons = [ts for ts, m in posted if any(b["type"] == "actions" for b in m.blocks)]
        return outbox.channel, with_buttons[0] if with_buttons else posted[0][0]


async def send_once(slack: Slack, channel: str, reply: Reply, key: str, say: Language) -> bool:
    """Posts a reply that no turn asked for. After SlackUnclearError, call it with the same key.

    A confidential one that a guest or outsider could read goes to the channel's staff directly.
    False if it reached nobody. The key is public, and ends each file's name.
    """
    since = f"{time.time() - _RESUMED_WITHIN.total_seconds():.6f}"
    audience = await Directory(slack).audience(channel) if reply.confidential else None
    diverted = audience is not None and not audience.staff_only
    places = audience.staff[:_MOST_DIRECT_COPIES] if audience and diverted else (channel,)
    reached = False
    for place in places:
        outbox = Outbox(slack, place, None, since)
        with suppress(SlackRefusedError):
            for number, message in enumerate(reply.messages):
                await outbox.post(message.model_copy(update={"delivery_id": f"{key}.{number}"}))
            for attachment in reply.attachments:
                await _attach(outbox, _marked(attachment, key), say, patient=False)
            reached = True
    if diverted and reached:
        with suppress(SlackRefusedError):
            note = notice(Remark("slack.sent_to_staff"), say, f"directly-{key}")
            await Outbox(slack, channel, None, since).post(note)
    return reached


def note_thread(turn: Turn, request: Request) -> str | None:
    """Slack hides a note for one person in a thread that has no replies yet."""
    return None if _origin_ts(request) == turn.thread else turn.thread


def _origin_ts(request: Request) -> str:
    return request.click.message_ts if request.click else request.ts


def _marked(attachment: Attachment, mark: str) -> Attachment:
    stem, _, suffix = attachment.name.rpartition(".")
    return Attachment(name=f"{stem}-{mark}.{suffix}", data=attachment.data)


async def _attach(outbox: Outbox, attachment: Attachment, say: Language, patient: bool) -> None:
    try:
        await outbox.attach(attachment)
    except (SlackRefusedError, SlackUnclearError) as error:
        if patient and isinstance(error, SlackUnclearError) and error.code != files.TOO_SLOW:
            raise
        # If all of Slack is away this fails too, and the next try begins with the file again.
        log.warning("file_not_attached", method=error.method, error=error.code)
        why = Remark("slack.not_attached", name=attachment.name, code=error.code)
        await outbox.post(notice(why, say, attachment.name))
