"""The commands about codes. Each returns None if the message says more than the command."""

import asyncio
import re
from dataclasses import replace

from bot.commands.lists import read_list
from bot.scene import Scene
from tools.audit_codes import audit_company
from tools.compare_codes import compare as compare_codes
from tools.get_code import detail
from tools.kbli.company import Profile
from tools.search_codes import search as search_edition
from tools.search_codes import search_message, with_cautions
from tools.tool import Result

_SEARCH_SAYS_MORE = re.compile(
    r"(?i)\?|\b(?:and|then|dan|lalu) (?:then )?(?:compare|tell|explain|save|check|audit|which"
    r"|bandingkan|jelaskan|simpan|periksa)\b"
)


async def look_up(scene: Scene, codes: str) -> Result | None:
    """One bare code is shown in full; a list, or a code with anything beside it, is audited."""
    context = scene.context
    if re.fullmatch(r"(?i:kbli|category|kategori) [A-Va-v]|[A-V]", codes):
        return detail(codes[-1].upper(), None, context.knowledge, context.say)
    if (company := read_list(codes)) is None:
        return None
    first, *others = company.codes
    if not others and not first.title and company.profile == Profile():
        return detail(first.code, first.edition, context.knowledge, context.say)
    return await audit_company(company, context)


async def audit(scene: Scene, codes: str) -> Result | None:
    company = read_list(codes)
    return await audit_company(company, scene.context) if company else None


async def convert(scene: Scene, codes: str) -> Result | None:
    if (company := read_list(codes)) is None:
        return None
    given = tuple(replace(each, edition=each.edition or 2020) for each in company.codes)
    return await audit_company(replace(company, codes=given), scene.context)


async def compare(scene: Scene, codes: str) -> Result | None:
    context, company = scene.context, read_list(codes)
    if company is None:
        return None
    return compare_codes(company.codes, company.profile, context.knowledge, context.say)


async def search(scene: Scene, year: str | None, query: str) -> Result | None:
    knowledge, say = scene.context.knowledge, scene.context.say
    if _SEARCH_SAYS_MORE.search(query):
        return None
    if read_list(query):
        return await look_up(scene, query)
    if year == "2020":
        return await asyncio.to_thread(search_edition, query, 2020, knowledge, say)
    found = await asyncio.to_thread(search_message, query, knowledge, say)
    return with_cautions(found, scene.context)
