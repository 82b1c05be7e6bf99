"""Turns a Slack message into what the person typed, pasted and attached."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from bot.base.request import FileRef, Request, storable

Event = Mapping[str, Any]

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<(?:@|!(?:here|channel|everyone|subteam))([^<>|]*)")
_HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast")


def is_from_a_person(event: Event) -> bool:
    """Edits, deletions, joins, unfurls and other bots never start a turn."""
    return (
        event.get("subtype") in _HUMAN_SUBTYPES
        and bool(event.get("user"))
        and not event.get("bot_id")
    )


def mentioned(event: Event) -> set[str]:
    """Users by id. A group or the whole channel counts as somebody else."""
    return set(_MENTION.findall(event.get("text") or ""))


def read_message(event: Event, bot_user_id: str) -> Request:
    attachments = event.get("attachments") or []
    forwarded = [
        a.get("text") or "" for a in attachments if a.get("is_share") or a.get("is_msg_unfurl")
    ]
    text = "\n".join(_as_typed(part, bot_user_id) for part in (event.get("text") or "", *forwarded))
    blocks = [
        *(event.get("blocks") or []),
        *(b for a in attachments for b in a.get("blocks") or []),
    ]
    rows = [row for b in blocks if b.get("type") == "table" for row in b.get("rows") or []]
    pasted = "\n".join("\t".join(" ".join("".join(_words(c)).split()) for c in row) for row in rows)
    files = [
        FileRef(
            id=file["id"],
            name=storable(file.get("name") or "file"),
            url=file.get("url_private_download") or file.get("url_private") or "",
            size=file.get("size") or 0,
        )
        for file in event.get("files") or []
    ]
    return Request.typed(text, files=files, pasted=storable(pasted), ts=event["ts"])


def _as_typed(text: str, bot_user_id: str) -> str:
    def unwrap(token: re.Match[str]) -> str:
        target, label = token[1], token[2]
        if target == f"@{bot_user_id}":
            return ""
        if target.startswith(("@", "#", "!")):
            return label or "@someone"
        # The label is what was typed: a tel: target can hold other digits.
        return label or target

    text = _TOKEN.sub(unwrap, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return text.replace("\xa0", " ").lstrip(" :,")


def _words(cell: Any) -> Iterator[str]:
    if isinstance(cell, dict):
        text = cell.get("text", cell.get("value"))
        if text is not None:
            yield str(text)
        for element in cell.get("elements", []):
            yield from _words(element)
