"""Draws Slack blocks in a terminal."""

import html
import re
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from bot.base.reply import Block
from bot.views.blocks import simplified, texts

_LINK = re.compile(r"<[^<>|]*\|([^<>]*)>|<@([^<>]*)>")
_STYLED = re.compile(r"(\*[^*\n]+\*|`[^`\n]+`|(?<!\w)_[^\n]+?_(?!\w))")
_STYLES = {"*": "bold", "_": "italic", "`": "cyan"}


def draw(blocks: Sequence[Block]) -> None:
    """Buttons are left out: each has a typed command, and `chat` asks before a write."""
    console = Console(highlight=False, soft_wrap=True)
    for position, block in enumerate(simplified(blocks)):
        if block["type"] == "section" and position:
            console.print()
        for mrkdwn in texts(block):
            console.print(_styled(mrkdwn), style="dim" if block["type"] == "context" else None)


def _styled(mrkdwn: str) -> Text:
    text = Text()
    for position, piece in enumerate(_STYLED.split(_LINK.sub(r"\1\2", mrkdwn))):
        words, style = (piece[1:-1], _STYLES[piece[0]]) if position % 2 else (piece, None)
        text.append(html.unescape(words).replace("\u200b", ""), style)
    return text
