"""The registry of clicks. `@on_click.register` stands beside each feature's commands."""

from collections.abc import Awaitable
from functools import singledispatch

from bot.base.actions import Action, read_action
from bot.base.reply import Reply
from bot.base.request import Click
from bot.routes.asked import Asked, Handled
from bot.views.render import one_line
from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Remark
from tools.menu.tool import Result


@singledispatch
def on_click(action: Action, turn: Asked) -> Awaitable[Result | Handled | Reply]:
    raise TypeError(f"nothing handles {type(action).__name__}")


async def handle(click: Click, turn: Asked) -> Handled | Reply:
    """No click calls the model. A `Reply` is sent as it is, and the thread does not remember it."""
    if (action := read_action(click)) is None:
        return privately(Remark("turn.unknown_click"), turn.language)
    answer = await on_click(action, turn)
    if isinstance(answer, Result):
        return Handled([answer], "write" if answer.proposal_id() else click.name, "button")
    return answer


def privately(remark: Remark, language: Language) -> Reply:
    return Reply(messages=[one_line(word(remark, language), mode="private")])
