"""One turn, from a stored request to a reply. Slack and the terminal both come through here."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any

from bot.base.reply import Reply
from bot.base.request import MAX_MESSAGE, NUL_SYMBOL, Surface
from bot.routes import buttons, decisions  # noqa: F401 (it registers the buttons of a preview)
from bot.routes.asked import Asked, Handled, refused
from bot.routes.commands import table as commands
from bot.turn.app import App
from bot.turn.conversation import converse
from bot.turn.fallback import audit_message
from bot.turn.loading import load
from bot.turn.remembering import is_confidential, only_list, remember
from bot.views.drawn import Drawn
from bot.views.render import draw, messages
from db.turns import Turn
from tools.base.remarks import Problem

_DRAWN_AT_ONCE = 40
"""More codes than this are drawn in a thread, so that other turns do not wait."""


@dataclass(frozen=True)
class Outcome:
    reply: Reply
    columns: dict[str, Any]
    """What the turn's row records: its route, kind, ending, figures and memory."""


async def take_turn(app: App, row: Turn, surface: Surface) -> Outcome:
    turn = await load(app, row, surface)
    try:
        handled = await _handle(turn, app, row)
        if isinstance(handled, Reply):
            return Outcome(handled, {"route": "button", "ending": "answered"})
        return await _conclude(handled, turn)
    except Problem as problem:
        return await _conclude(refused(problem.remark), turn)


async def _handle(turn: Asked, app: App, row: Turn) -> Handled | Reply:
    request = turn.request
    if request.click:
        return await buttons.handle(request.click, turn)
    if NUL_SYMBOL in request.text:
        raise Problem("turn.nul")
    if len(request.text) > MAX_MESSAGE:
        raise Problem("turn.too_long", limit=MAX_MESSAGE)
    if request.shortcut:
        return await audit_message(turn)
    if request.text or request.has_files:
        return await commands.run(turn) or await converse(turn, app, row)
    if await turn.overhear():
        return await converse(turn, app, row)
    raise Problem("turn.empty")


async def _conclude(handled: Handled, turn: Asked) -> Outcome:
    turn = replace(turn, language=handled.language or turn.language)
    results = handled.results
    names = {who: await turn.surface.name_of(who) for result in results for who in result.people()}
    page = replace(turn.page, names=names, has_one_list=only_list(handled) is not None)
    is_long = sum(len(result.entries()) for result in results) > _DRAWN_AT_ONCE
    drawing = (draw(result, page) for result in results)
    drawn: list[Drawn] = await asyncio.to_thread(list, drawing) if is_long else list(drawing)
    attachments = [attachment for each in drawn for attachment in each.attachments]
    for each in drawn:
        if each.document:
            run = turn.run_in_process if each.heavy else asyncio.to_thread
            attachments.append(await run(each.document))
    reply = Reply(
        messages=messages(results, drawn, handled.notices, page),
        attachments=attachments,
        confidential=is_confidential(handled, turn),
    )
    columns = {"route": handled.route, "kind": handled.kind, "ending": handled.ending}
    return Outcome(reply, columns | handled.figures | {"memory": remember(handled, turn)})
