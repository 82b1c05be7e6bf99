"""The commands about codes. Each returns None if the message says more than the command."""

import asyncio
import re
from dataclasses import replace

from bot.routes.commands.lists import by_company, read_list
from bot.routes.scene import Scene
from tools.kbli.catalogue import Edition
from tools.kbli.company import Company, Profile
from tools.menu.audit_codes import audit_company
from tools.menu.compare_codes import compare as compare_codes
from tools.menu.get_code import detail
from tools.menu.search_codes import search as search_edition
from tools.menu.search_codes import search_message, with_cautions
from tools.menu.tool import Result

_SEARCH_SAYS_MORE = re.compile(
    r"(?i)\?|\b(?:and|then|dan|lalu) (?:then )?(?:compare|tell|explain|save|check|audit|which"
    r"|bandingkan|jelaskan|simpan|periksa)\b"
)


async def look_up(scene: Scene, codes: str) -> Result | list[Result] | None:
    """One bare code is shown in full; a list, or a code with anything beside it, is audited."""
    context = scene.context
    if re.fullmatch(r"(?i:kbli|category|kategori) [A-Va-v]|[A-V]", codes):
        return detail(codes[-1].upper(), None, context.knowledge, context.say)
    if by_company(codes):
        return await audit(scene, codes)
    if (company := read_list(codes)) is None:
        return None
    first, *others = company.codes
    if not others and not first.title and company.profile == Profile():
        return detail(first.code, first.edition, context.knowledge, context.say)
    return await audit(scene, codes)


async def audit(scene: Scene, codes: str, otherwise: Edition | None = None) -> list[Result] | None:
    results: list[Result] = []
    for name, text in by_company(codes) or [("", codes)]:
        if (company := read_list(text)) is None:
            return None
        given = tuple(replace(each, edition=each.edition or otherwise) for each in company.codes)
        # What the thread has said of the company still holds, unless it speaks of several.
        profile = company.profile if name else company.profile.over(scene.context.profile)
        results.append(await audit_company(Company(given, profile, name or None), scene.context))
    return results


async def convert(scene: Scene, codes: str) -> list[Result] | None:
    return await audit(scene, codes, otherwise=2020)


async def compare(scene: Scene, codes: str) -> Result | None:
    context, company = scene.context, read_list(codes)
    if company is None:
        return None
    profile = company.profile.over(context.profile)
    return compare_codes(company.codes, profile, context.knowledge, context.say)


async def search(scene: Scene, year: str | None, query: str) -> Result | list[Result] | None:
    knowledge, say = scene.context.knowledge, scene.context.say
    if _SEARCH_SAYS_MORE.search(query):
        return None
    if read_list(query):
        return await look_up(scene, query)
    if year == "2020":
        return await asyncio.to_thread(search_edition, query, 2020, knowledge, say)
    found = await asyncio.to_thread(search_message, query, knowledge, say)
    return with_cautions(found, scene.context)
