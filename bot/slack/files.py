"""Bytes from and to Slack's file hosts."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO

import aiohttp
from yarl import URL

from bot.base.request import FileRef
from bot.slack.api import Slack, SlackRefusedError, SlackUnclearError
from bot.slack.incoming import file_ref
from tools.base.remarks import Problem, Remark
from tools.base.text import shorten
from tools.documents.document import MAX_BYTES, Upload

TOO_SLOW = "timed out"
PATIENT_TRIES = 3
"""Past this many outages, a file that will not move no longer holds up its thread."""

_TRANSFER_SECONDS = 120.0
_REDIRECTS = 5
_DOMAINS = (".slack.com", ".slack-files.com", ".slack-edge.com")


async def download(slack: Slack, file: FileRef) -> Upload:
    if not file.url:
        # A file from Slack Connect arrives as a stub.
        with suppress(SlackRefusedError):
            file = file_ref((await slack.call(slack.web.files_info, file=file.id))["file"])
    if file.size > MAX_BYTES:
        raise _too_large(file)
    url = URL(file.url)
    for _ in range(_REDIRECTS):
        if not may_have_token(url, URL(slack.web.base_url)):
            break
        with _transfer("download"):
            async with slack.session.get(
                url,
                headers={"Authorization": f"Bearer {slack.web.token}"},
                allow_redirects=False,
                proxy=slack.web.proxy,
                timeout=aiohttp.ClientTimeout(total=_TRANSFER_SECONDS),
            ) as response:
                if not (300 <= response.status < 400 and "Location" in response.headers):
                    return Upload(file.name, await _read(response, file))
                url = url.join(URL(response.headers["Location"], encoded=True))
    raise unreadable(file, Remark("slack.file_elsewhere"))


async def upload(slack: Slack, channel: str, thread: str | None, name: str, data: bytes) -> None:
    """The SDK's helper would give the bytes only as long as any other call."""
    slot = await slack.call(slack.web.files_getUploadURLExternal, filename=name, length=len(data))
    with _transfer("upload"):
        async with slack.session.post(
            slot["upload_url"],
            data=BytesIO(data),
            proxy=slack.web.proxy,
            timeout=aiohttp.ClientTimeout(total=_TRANSFER_SECONDS),
        ) as response:
            response.raise_for_status()
    await slack.call(
        slack.web.files_completeUploadExternal,
        files=[{"id": slot["file_id"], "title": name}],
        channel_id=channel,
        thread_ts=thread,
    )


def may_have_token(url: URL, api: URL) -> bool:
    """The token goes to Slack's own hosts, or the configured one, and nowhere else."""
    is_slack = url.scheme == "https" and f".{url.host}".endswith(_DOMAINS)
    return is_slack or (url.scheme, url.host, url.port) == (api.scheme, api.host, api.port)


def unreadable(file: FileRef, why: Remark) -> Problem:
    return Problem("slack.unreadable_file", name=shorten(file.name, 80), why=why)


async def _read(response: aiohttp.ClientResponse, file: FileRef) -> bytes:
    if response.status >= 500 or response.status == 429:
        response.raise_for_status()
    if response.status in (404, 410):
        raise unreadable(file, Remark("slack.file_deleted"))
    if response.status != 200 or response.content_type == "text/html":
        raise unreadable(file, Remark("slack.file_sign_in"))
    data = BytesIO()
    async for chunk in response.content.iter_any():
        data.write(chunk)
        if data.tell() > MAX_BYTES:
            raise _too_large(file)
    return data.getvalue()


def _too_large(file: FileRef) -> Problem:
    return unreadable(file, Remark("slack.file_too_large", megabytes=MAX_BYTES // 1_000_000))


@contextmanager
def _transfer(direction: str) -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise SlackUnclearError(direction, TOO_SLOW) from error
    except aiohttp.ClientResponseError as error:
        raise SlackUnclearError(direction, f"HTTP {error.status}") from error
    except aiohttp.ClientError as error:
        raise SlackUnclearError(direction, type(error).__name__) from error
