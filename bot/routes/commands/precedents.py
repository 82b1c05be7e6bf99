"""The commands that add, list and withdraw precedents."""

import re

from bot.base.reply import Rendered
from bot.routes.commands.lists import read_list
from bot.routes.scene import Scene
from bot.views.blocks import bold, section
from tools.clients.precedents import plan_precedent, plan_withdraw
from tools.menu.propose_change import propose
from tools.menu.tool import Result

_SHOWN = 20


async def remember(scene: Scene, description: str, codes: str) -> Result | None:
    context, company = scene.context, read_list(codes)
    if company is None or len(company.codes) != 1:
        return None
    given = company.codes[0]
    plan = plan_precedent(description, given.code, given.edition, context.knowledge, context.say)
    return await propose(plan, context)


async def forget(scene: Scene, wanted: str) -> Result | None:
    knowledge = scene.context.knowledge
    numbers = re.findall(r"\d+", wanted) if re.fullmatch(r"[#\d, ]+", wanted) else []
    described = (each.description.casefold() for each in knowledge.precedents)
    if not (numbers or wanted.casefold() in described):
        return None
    return await propose(plan_withdraw(numbers or [wanted], knowledge), scene.context)


async def show(scene: Scene, words: str | None) -> Result:
    say, page = scene.context.say, scene.page
    wanted = (words or "").casefold()
    found = [
        each
        for each in reversed(scene.context.knowledge.precedents)
        if wanted in each.description.casefold() or wanted == each.code
    ]
    blocks = section(
        f"{bold(say('Precedents', 'Preseden'))}: {len(found):,}",
        *(
            f"#{each.id} {page.quoted(each.description, 100)} → {bold(each.code)}"
            for each in found[:_SHOWN]
        ),
        page.more(len(found) - _SHOWN),
        say(
            "`precedents WORD` filters; `forget NUMBER` withdraws one.",
            "`preseden KATA` menyaring; `lupakan NOMOR` menarik satu.",
        ),
    )
    return Rendered(blocks)
