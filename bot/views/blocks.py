"""Block Kit pieces that cannot ping, link, unfurl or exceed Slack's limits.

Text that we did not write goes through `escape`; everything else here takes mrkdwn.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from bot.base.actions import Action
from bot.base.reply import Block
from tools.base.text import shorten

# Whether Slack counts characters or bytes is not documented, so these count bytes.
_TEXT_BYTES = 2_900
_MESSAGE_BYTES = 11_500
_MESSAGE_BLOCKS = 48
_FOLD_BYTES = 10_000
_FOLD_BLOCKS = 10
_LABEL = 70

_BREAK = "\u200b"
_LOOKALIKES = str.maketrans({"*": "∗", "`": "ˋ", "~": "∼"})
_FORMATTING_UNDERSCORE = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_LIVE = re.compile(r"(?i)(@(?=\w)|:(?=//)|\bwww(?=\.)|\b(?:mailto|tel)(?=:))")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LINK = re.compile(r"<[^<>|]*\|([^<>]*)>")

DIVIDER: Block = {"type": "divider"}


def escape(text: str) -> str:
    """On one line, so that it cannot pose as a line of ours either."""
    text = _CONTROL.sub("", " ".join(text.split())).translate(_LOOKALIKES)
    text = _LIVE.sub(rf"\1{_BREAK}", _FORMATTING_UNDERSCORE.sub("＿", text))
    return html.escape(text, quote=False)


def bold(text: str) -> str:
    return f"*{escape(text)}*"


def section(*lines: str, accessory: Block | None = None) -> list[Block]:
    blocks: list[Block] = [{"type": "section", "text": text} for text in _texts(lines)]
    if blocks and accessory:
        blocks[0]["accessory"] = accessory
    return blocks


def context(*lines: str) -> list[Block]:
    return [{"type": "context", "elements": [text]} for text in _texts(lines)]


def plain(text: str) -> Block:
    return {"type": "plain_text", "text": shorten(text, _LABEL), "emoji": False}


def button(label: str, action: Action, primary: bool = False) -> Block:
    made = {"type": "button", "text": plain(label), "action_id": action.action_id}
    # Slack refuses an empty value.
    return made | {"value": action.value or "-"} | ({"style": "primary"} if primary else {})


def actions(*buttons: Block | None) -> list[Block]:
    # Slack wants action ids to differ within a block; the listener ignores the suffix.
    numbered = [
        each | {"action_id": f"{each['action_id']}:{position}"}
        for position, each in enumerate(filter(None, buttons))
    ]
    return [{"type": "actions", "elements": numbered}] if numbered else []


def table(rows: Sequence[Sequence[str]]) -> Block:
    """Of plain text, which Slack shows as it is. The first row is the header."""
    cells = [[_CONTROL.sub("", " ".join(cell.split())) or "–" for cell in row] for row in rows]
    return {
        "type": "table",
        "column_settings": [{"is_wrapped": True} for _ in rows[0]],
        "rows": [[{"type": "raw_text", "text": cell} for cell in row] for row in cells],
    }


def fold(title: str, blocks: Sequence[Block]) -> list[Block]:
    """Collapsed under its title; in several parts if one message could not hold it."""
    parts = split(blocks, _FOLD_BYTES, _FOLD_BLOCKS)
    folded = {"type": "container", "is_collapsible": True, "default_collapsed": True}
    return [folded | {"title": plain(title), "child_blocks": part} for part in parts if part]


def person(user_id: str, name: str) -> str:
    """A link to the profile, because a mention would notify them."""
    return f"<https://slack.com/team/{user_id}|{escape(name)}>" if user_id != name else escape(name)


def thread_link(channel: str, thread: str, label: str) -> str:
    if not re.fullmatch(r"\d+\.\d+", thread):
        return escape(channel)
    return f"<https://slack.com/archives/{channel}/p{thread.replace('.', '')}|{label}>"


def split(
    blocks: Sequence[Block], most_bytes: int = _MESSAGE_BYTES, most_blocks: int = _MESSAGE_BLOCKS
) -> list[list[Block]]:
    """Into as few messages as Slack's limits allow."""
    messages: list[list[Block]] = [[]]
    room = most_bytes
    for block in blocks:
        weight = size([block])
        last = messages[-1]
        if weight > room or len(last) == most_blocks:
            # A table's headline goes with it.
            headed = block["type"] == "table" and last and last[-1]["type"] == "section"
            messages.append([last.pop()] if headed else [])
            room = most_bytes - size(messages[-1])
        messages[-1].append(block)
        room -= weight
    return messages


def size(blocks: Iterable[Block]) -> int:
    return sum(len(text.encode()) for block in blocks for text in _strings(block))


def texts(block: Block) -> list[str]:
    """The mrkdwn that a section or context block shows."""
    parts = [block["text"]] if block["type"] == "section" else block.get("elements", [])
    return [part["text"] for part in parts if part["type"] == "mrkdwn"]


def unformatted(mrkdwn: str) -> str:
    """Still escaped. Outside blocks Slack links any domain, so dots in words are broken too."""
    text = re.sub(r"[*`]|(?<!\w)_|_(?!\w)", "", _LINK.sub(r"\1", mrkdwn))
    return re.sub(r"(?<=\w)\.(?=[^\W\d]{2})", f".{_BREAK}", text)


def notification(blocks: Sequence[Block]) -> str:
    first = next((text for block in blocks for text in texts(block)), "KBLI")
    return _cut(unformatted(first), 300)


def _texts(lines: Iterable[str]) -> Iterator[Block]:
    chunks = [""]
    for line in (_cut(line, _TEXT_BYTES) for line in lines if line):
        if len(chunks[-1].encode()) + len(line.encode()) > _TEXT_BYTES:
            chunks.append("")
        chunks[-1] += f"\n{line}" if chunks[-1] else line
    return ({"type": "mrkdwn", "text": chunk, "verbatim": True} for chunk in chunks if chunk)


def _cut(mrkdwn: str, most_bytes: int) -> str:
    encoded = mrkdwn.encode()
    if len(encoded) <= most_bytes:
        return mrkdwn
    head = encoded[: most_bytes - 3].decode(errors="ignore")
    return re.sub(r"&\w*$|<[^>]*$", "", head) + "…"


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from (
                [item] if key in ("text", "value") and isinstance(item, str) else _strings(item)
            )
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def simplified(blocks: Sequence[Block]) -> list[Block]:
    """The same content in the oldest kinds of block, for a workspace that refuses newer ones."""
    return [plainer for block in blocks for plainer in _simplified(block)]


def _simplified(block: Block) -> list[Block]:
    match block["type"]:
        case "container":
            return [*context(bold(block["title"]["text"])), *simplified(block["child_blocks"])]
        case "table":
            header, *rows = ([escape(cell["text"]) for cell in row] for row in block["rows"])
            return section(*(_row_as_line(header, row) for row in rows))
        case "context_actions":
            (both,) = block["elements"]
            sides = both["positive_button"], both["negative_button"]
            return actions(
                *({"type": "button", "action_id": both["action_id"], **s} for s in sides)
            )
    return [block]


def _row_as_line(header: Sequence[str], row: Sequence[str]) -> str:
    labelled = (
        f"{name}: {cell}" for name, cell in zip(header[2:], row[2:], strict=True) if cell != "–"
    )
    return " · ".join([f"*{row[0]}* {row[1]}", *labelled])
