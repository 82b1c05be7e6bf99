"""What a turn does in Slack while it works: show that it does, read the thread, fetch files."""

import asyncio

from bot.base.request import FileRef, Request
from bot.slack import files
from bot.slack.access import Directory
from bot.slack.api import Slack, SlackError, SlackUnclearError
from bot.slack.delivery import note_thread
from bot.slack.incoming import Event, may_be_from_a_person, read_message
from bot.slack.outbox import messages_since
from bot.slack.working import WorkingSign
from db.turns import Turn
from tools.base.remarks import Remark
from tools.documents.document import Upload

_EARLIER_MESSAGES = 20
_READ_THREAD_SECONDS = 5


class SlackSurface:
    def __init__(self, slack: Slack, directory: Directory, turn: Turn, request: Request) -> None:
        self._slack = slack
        self._directory = directory
        self._turn = turn
        self._request = request
        self._sign = WorkingSign(slack, turn, request.ts)
        self.name_of = directory.name_of
        self.show_working = self._sign.show
        self.stop_working = self._sign.clear

    async def show_progress(self, line: str) -> None:
        self.show_working()
        await self._slack.offer(
            self._slack.web.chat_postEphemeral,
            channel=self._turn.channel,
            thread_ts=note_thread(self._turn, self._request),
            user=self._turn.user_id,
            text=line,
        )

    async def earlier_messages(self, after_ts: str) -> list[Request] | None:
        turn, after, before = self._turn, float(after_ts or 0), float(self._request.ts)
        try:
            # Slack can limit this call to one a minute, which must not hold up the answer.
            async with asyncio.timeout(_READ_THREAD_SECONDS):
                messages = await messages_since(self._slack, turn.channel, turn.thread, after_ts)
                said = [
                    m for m in messages if after < float(m["ts"]) < before and await self._counts(m)
                ]
        except (SlackError, TimeoutError):
            return None
        # The parent holds the subject, however long the thread has grown.
        kept = said[:1] + said[1:][1 - _EARLIER_MESSAGES :]
        return [read_message(message, self._slack.identity.user_id) for message in kept]

    async def download(self, file: FileRef) -> Upload:
        self.show_working()
        try:
            return await files.download(self._slack, file)
        except SlackUnclearError as error:
            if error.code != files.TOO_SLOW and self._turn.outages < files.PATIENT_TRIES:
                raise
            # This raises if all of Slack is away, and then the turn waits for it.
            await self._slack.call(self._slack.web.auth_test)
            raise files.unreadable(file, Remark("slack.file_stuck", code=error.code)) from error

    async def _counts(self, message: Event) -> bool:
        """People do, and so does whatever began the thread, such as a workflow's form."""
        me = self._slack.identity
        if message.get("user") == me.user_id or message.get("subtype") == "tombstone":
            return False
        if message["ts"] == self._turn.thread:
            return True
        return may_be_from_a_person(message) and not (
            message.get("bot_id") and (await self._directory.person(message["user"])).is_bot
        )
