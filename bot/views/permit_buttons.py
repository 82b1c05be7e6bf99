"""The Permits button, apart from the view so that the views of verdicts can use it."""

from bot.base.actions.permits import ShowPermits
from bot.base.reply import Block
from bot.views.blocks import button
from bot.views.page import Page
from bot.views.phrases import Phrases
from tools.kbli.catalogue import Entry


def permits_button(entry: Entry, page: Page, query: str = "", named: bool = False) -> Block | None:
    """`named` puts the code on it, for a row of several. OSS licenses only 2025's five digits."""
    if not (entry.is_leaf and entry.edition == 2025):
        return None
    label = Phrases("permits", page.say)("button")
    return button(f"{label} {entry.code}" if named else label, ShowPermits.of([entry], query))
