"""Turns a turn's results into messages, for Slack and the terminal alike."""

import importlib
import pkgutil
from collections.abc import Sequence
from functools import cache

import bot.views
from bot.base.actions.general import Feedback
from bot.base.reply import Block, Message, Mode, Remarked, Rendered
from bot.views.blocks import context, escape, plain, section, simplified, split
from bot.views.company import company_blocks
from bot.views.drawn import Drawn, view
from bot.views.page import Page
from bot.views.wording import word
from tools.base.remarks import Remark
from tools.menu.tool import Result, assumed_by


def one_line(text: str, mode: Mode = "post") -> Message:
    return Message(blocks=section(escape(text)), mode=mode)


def draw(result: Result, page: Page) -> Drawn:
    _import_views()
    drawn = view(result, page)
    return drawn if isinstance(drawn, Drawn) else Drawn(drawn)


def messages(
    results: Sequence[Result], drawn: Sequence[Drawn], notices: Sequence[Remark], page: Page
) -> list[Message]:
    shared = [result for result, each in zip(results, drawn, strict=True) if not each.alone]
    blocks = _with_one_table([block for each in drawn if not each.alone for block in each.blocks])
    blocks += company_blocks(assumed_by(shared), page)
    blocks += context(*(escape(word(notice, page.say)) for notice in notices))
    if any(result.entries() for result in shared):
        blocks += [*_footer(page), _thumbs(page)]
    parts = [*split(blocks), *(list(each.blocks) for each in drawn if each.alone)]
    return [Message(blocks=part + _missing_catalogue(page)) for part in parts if part]


@view.register
def _rendered(result: Rendered, page: Page) -> Drawn:
    return Drawn(result.blocks, attachments=result.attachments)


@view.register
def _remarked(result: Remarked, page: Page) -> list[Block]:
    return section(escape(word(result.remark, page.say)))


def _with_one_table(blocks: Sequence[Block]) -> list[Block]:
    """Slack allows a message one, so any other is written as lines."""
    first = next((block for block in blocks if block["type"] == "table"), None)
    return [
        kept
        for block in blocks
        for kept in (
            simplified([block]) if block["type"] == "table" and block is not first else [block]
        )
    ]


@cache
def _import_views() -> None:
    for module in pkgutil.iter_modules(bot.views.__path__, "bot.views."):
        importlib.import_module(module.name)


def _thumbs(page: Page) -> Block:
    up = Feedback(verdict="helpful", turn_id=page.turn_id)
    down = Feedback(verdict="unhelpful", turn_id=page.turn_id)
    sides = {
        "positive_button": {"text": plain("👍"), "value": up.value},
        "negative_button": {"text": plain("👎"), "value": down.value},
    }
    element = {"type": "feedback_buttons", "action_id": Feedback.action_id, **sides}
    return {"type": "context_actions", "elements": [element]}


def _footer(page: Page) -> list[Block]:
    return context(
        page.say(
            "KBLI 2025 unless marked. English names are unofficial.",
            "KBLI 2025 kecuali ditandai lain.",
        )
    )


def _missing_catalogue(page: Page) -> list[Block]:
    if page.knowledge.catalogue.official:
        return []
    return context(escape(word(Remark("turn.no_catalogue"), page.say)))
