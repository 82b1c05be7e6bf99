"""What a turn does in Slack while it works: react, read the thread, and fetch files."""

import asyncio
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from bot.base.request import FileRef, Request
from bot.slack.access import Directory
from bot.slack.api import Slack, SlackRefusedError, SlackUnclearError, call
from bot.slack.incoming import is_from_a_person, read_message
from db.turns import Turn
from tools.base.language import UserError
from tools.base.text import shorten
from tools.documents.document import MAX_BYTES, Upload

_WORKING = "eyes"
_EARLIER_MESSAGES = 20
_READ_THREAD_SECONDS = 5
_DOWNLOAD_SECONDS = 60


class SlackSurface:
    def __init__(self, slack: Slack, directory: Directory, turn: Turn, request: Request) -> None:
        self._slack = slack
        self._turn = turn
        self._request = request
        self._reacting: asyncio.Task[None] | None = None
        self.name_of = directory.name_of

    def show_working(self) -> None:
        if self._request.ts and self._reacting is None:
            self._reacting = asyncio.create_task(self._react(self._slack.web.reactions_add))

    async def stop_working(self) -> None:
        if self._reacting:
            await self._reacting
            await self._react(self._slack.web.reactions_remove)

    async def show_progress(self, line: str) -> None:
        turn = self._turn
        with suppress(Exception):
            await self._slack.web.chat_postEphemeral(
                channel=turn.channel, thread_ts=turn.thread, user=turn.user_id, text=line
            )

    async def earlier_messages(self, after_ts: str) -> list[Request] | None:
        try:
            # Slack can limit this call to one a minute, which must not hold up the answer.
            async with asyncio.timeout(_READ_THREAD_SECONDS):
                messages = await thread_messages(self._slack, self._turn, after_ts)
        except (SlackRefusedError, SlackUnclearError, TimeoutError):
            return None
        after, before = float(after_ts or 0), float(self._request.ts)
        return [
            read_message(message, self._slack.identity.user_id)
            for message in messages
            if is_from_a_person(message) and after < float(message["ts"]) < before
        ][-_EARLIER_MESSAGES:]

    async def download(self, file: FileRef) -> Upload:
        if not file.url:
            # A file from Slack Connect arrives as a stub.
            with suppress(SlackRefusedError):
                info = (await call(self._slack.web.files_info, file=file.id))["file"]
                file = read_message({"files": [info], "ts": ""}, "").files[0]
        if file.size > MAX_BYTES:
            raise _too_large(file)
        if not self._is_slack(file.url):
            raise _unreadable(file, "it is not stored in Slack", "tidak tersimpan di Slack")
        try:
            return Upload(file.name, await self._fetch(file))
        except (aiohttp.ClientError, TimeoutError) as error:
            raise SlackUnclearError(type(error).__name__) from error

    async def _fetch(self, file: FileRef) -> bytes:
        async with self._slack.session.get(
            file.url,
            headers={"Authorization": f"Bearer {self._slack.web.token}"},
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=_DOWNLOAD_SECONDS),
        ) as response:
            if response.status >= 500 or response.status == 429:
                raise SlackUnclearError(f"HTTP {response.status}")
            if response.status in (404, 410):
                raise _unreadable(file, "it has been deleted", "sudah dihapus")
            if response.status != 200 or response.content_type == "text/html":
                raise _unreadable(
                    file,
                    "Slack sent a sign-in page. Give the app the files:read scope and reinstall it",
                    "Slack mengirim halaman masuk. Beri aplikasi izin files:read lalu pasang ulang",
                )
            data = bytearray()
            async for chunk in response.content.iter_any():
                data += chunk
                if len(data) > MAX_BYTES:
                    raise _too_large(file)
            return bytes(data)

    def _is_slack(self, url: str) -> bool:
        """The token goes to Slack's own hosts, or the configured one, and nowhere else."""
        target, api = urlsplit(url), urlsplit(self._slack.web.base_url)
        slack_host = target.scheme == "https" and (target.hostname or "").endswith(".slack.com")
        return slack_host or (target.scheme, target.netloc) == (api.scheme, api.netloc)

    async def _react(self, method: Any) -> None:
        # Best effort: a rate limit here must not hold up the answer.
        with suppress(Exception):
            await method(channel=self._turn.channel, timestamp=self._request.ts, name=_WORKING)


async def thread_messages(slack: Slack, turn: Turn, oldest: str) -> list[Any]:
    messages: dict[str, Any] = {}
    cursor = None
    while True:
        page = await call(
            slack.web.conversations_replies,
            channel=turn.channel,
            ts=turn.thread,
            oldest=oldest or None,
            cursor=cursor,
            include_all_metadata=True,
        )
        messages |= {message["ts"]: message for message in page["messages"]}
        if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
            return list(messages.values())


def _too_large(file: FileRef) -> UserError:
    megabytes = MAX_BYTES // 1_000_000
    return _unreadable(
        file, f"it is larger than the limit of {megabytes} MB", f"melebihi batas {megabytes} MB"
    )


def _unreadable(file: FileRef, english: str, indonesian: str) -> UserError:
    name = shorten(file.name, 80)
    return UserError(
        f"I cannot read {name}: {english}.", f"{name} tidak dapat dibaca: {indonesian}."
    )
