"""The commands and the button that add, list and withdraw precedents."""

import re

from bot.base.actions.codes import MarkRight
from bot.base.reply import Rendered
from bot.routes.asked import Asked
from bot.routes.buttons import on_click
from bot.routes.commands.grammar import Command
from bot.views.precedents import precedents_view
from tools.clients.precedents import plan_precedent, plan_withdraw
from tools.menu.propose_change import propose
from tools.menu.tool import Result
from tools.reading.lists import read_list


async def _remember(turn: Asked, description: str, codes: str) -> Result | None:
    company = read_list(codes)
    if company is None or len(company.codes) != 1:
        return None
    (given,) = company.codes
    return await propose(
        plan_precedent(description, given.code, given.edition, turn.knowledge), turn
    )


@on_click.register
async def _on_right(action: MarkRight, turn: Asked) -> Result:
    return await propose(plan_precedent(action.query, *action.codes[0], turn.knowledge), turn)


async def _forget(turn: Asked, wanted: str) -> Result | None:
    numbers = re.findall(r"\d+", wanted) if re.fullmatch(r"[#\d, ]+", wanted) else []
    described = (each.description.casefold() for each in turn.knowledge.precedents)
    if not (numbers or wanted.casefold() in described):
        return None
    return await propose(plan_withdraw(numbers or [wanted], turn.knowledge), turn)


async def _show(turn: Asked, words: str | None) -> Result:
    wanted = (words or "").casefold()
    found = [
        each
        for each in reversed(turn.knowledge.precedents)
        if wanted in each.description.casefold() or wanted == each.code
    ]
    return Rendered(precedents_view(found, turn.page), confidential=True)


# fmt: off
COMMANDS = (
    Command("write", _remember,
            "remember(?: that)?{_}(?P<description>.+) (?:is|=|as) {CODES}",
            "ingat(?: bahwa)?{_}(?P<description>.+) (?:adalah|itu|=) {CODES}"),
    Command("write", _forget,
            "(?:forget|withdraw)(?: precedents?)? (?P<wanted>.+)",
            "lupakan(?: preseden)? (?P<wanted>.+)"),
    Command("clients", _show,
            "(?:list )?precedents(?: (?!import$|import )(?P<words>[^?]+))?",
            "(?:daftar )?preseden(?: (?P<words>[^?]+))?"),
)
# fmt: on
