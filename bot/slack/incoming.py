"""Turns a Slack message into what the person typed, pasted and attached."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from bot.base.request import FileRef, Request, storable

Event = Mapping[str, Any]

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<(?:@|!(?:here|channel|everyone|subteam))([^<>|]*)")
_HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast")
_FORWARD_FLAGS = ("is_share", "is_msg_unfurl", "is_reply_unfurl")


def may_be_from_a_person(event: Event) -> bool:
    """Not an edit, deletion, join or unfurl. Only `users.info` tells a bot from a person's app."""
    return event.get("subtype") in _HUMAN_SUBTYPES and bool(event.get("user"))


def deleted_message(event: Event) -> tuple[str, str] | None:
    """Its thread and ts. A parent that has replies is not deleted, but changed to a tombstone."""
    now, before = event.get("message") or {}, event.get("previous_message") or {}
    ts = now.get("ts") if now.get("subtype") == "tombstone" else event.get("deleted_ts")
    return (before.get("thread_ts") or ts, ts) if ts else None


def mentioned(event: Event) -> set[str]:
    """Users by id. A group or the whole channel counts as somebody else."""
    return set(_MENTION.findall(event.get("text") or ""))


def read_message(event: Event, bot_user_id: str) -> Request:
    attachments = event.get("attachments") or []
    forwards = [a for a in attachments if any(a.get(flag) for flag in _FORWARD_FLAGS)]
    parts = (_own_text(event), *(forward.get("text") or "" for forward in forwards))
    text = "\n".join(_as_typed(part, bot_user_id) for part in parts)
    blocks = [
        *(event.get("blocks") or []),
        *(b for a in attachments for b in a.get("blocks") or []),
    ]
    rows = [row for b in blocks if b.get("type") == "table" for row in b.get("rows") or []]
    pasted = "\n".join("\t".join(" ".join("".join(_words(c)).split()) for c in row) for row in rows)
    files = {f["id"]: file_ref(f) for part in (event, *forwards) for f in part.get("files") or []}
    return Request.typed(text, files=[*files.values()], pasted=storable(pasted), ts=event["ts"])


def file_ref(file: Event) -> FileRef:
    return FileRef(
        id=file["id"],
        name=storable(file.get("name") or "file"),
        url=file.get("url_private_download") or file.get("url_private") or "",
        size=file.get("size") or 0,
    )


def _own_text(event: Event) -> str:
    """Apps and workflows write in sections, and their `text` is then only a notification."""
    sections = [block for block in event.get("blocks") or [] if block.get("type") == "section"]
    shown = [part for s in sections for part in (s.get("text"), *s.get("fields", [])) if part]
    return "\n".join(part["text"] for part in shown) or event.get("text") or ""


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
