"""OSS's requirements and obligations: the first few of each, and the rest folded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

from bot.base.reply import Block
from bot.views.blocks import bold, escape, section
from bot.views.page import Page
from bot.views.phrases import Phrases
from tools.base.text import shorten
from tools.reference.permit_text import HEADING
from tools.reference.permits import Duties, unreadable

# What is folded for each list before the reader is sent to OSS.
_FOLDED, _LONGEST_ITEM = 3_000, 900


@dataclass
class Lists:
    """Lines of mrkdwn: those that show, and those that are folded."""

    page: Page
    room: float
    """The characters of each list that show at once."""
    shown: list[Block] = field(default_factory=list)
    folded: list[str] = field(default_factory=list)

    def add(self, duties: Duties) -> None:
        self._add("requirements", duties.requirements)
        self._add("obligations", duties.obligations)

    def _add(self, name: str, items: Sequence[str]) -> None:
        text = Phrases("permits", self.page.say)
        if not items:
            self.shown += section(f"*{text(name)}:* {text('none_listed')}")
            return
        longest = _LONGEST_ITEM if self.room < inf else max(map(len, items))
        lines = [
            f"{number}. {_item(item, longest) if item else text('unreadable')}"
            for number, item in enumerate(items, start=1)
        ]
        first = _that_fit(lines, self.room)
        rest = _that_fit(lines[len(first) :], _FOLDED)
        waiting = len(lines) - len(first)
        if waiting and not first:
            first = [f"1. {_item(items[0], int(self.room))}"]
        lost = unreadable(items[len(first) :])
        more = text("more_and_lost" if lost else "more", count=len(lines) - len(first), lost=lost)
        self.shown += section(bold(text(name)), *first, more if len(first) < len(lines) else "")
        if waiting:
            on_oss = text("more_on_oss", count=waiting - len(rest))
            self.folded += [bold(text(name)), *rest, on_oss if waiting > len(rest) else ""]


def _item(item: str, longest: int) -> str:
    heading = HEADING.search(item)
    if heading is None:
        return escape(shorten(item, longest))
    before = escape(shorten(item[: heading.start()], longest))
    return f"{before}\n_{escape(heading[0])}_".lstrip()


def _that_fit(lines: Sequence[str], room: float) -> list[str]:
    fitting = []
    for line in lines:
        if (room := room - len(line)) < 0:
            break
        fitting.append(line)
    return fitting
