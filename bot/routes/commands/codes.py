"""The commands and buttons about codes."""

import asyncio
import re
from dataclasses import replace

from bot.base.actions.codes import Compare, ShowDetails
from bot.routes.asked import Asked
from bot.routes.buttons import on_click
from bot.routes.commands.grammar import Command
from tools.kbli.catalogue import Edition
from tools.kbli.company import Company, GivenCode, Profile
from tools.menu.audit_codes import audit_company
from tools.menu.compare_codes import compare as compare_codes
from tools.menu.get_code import detail
from tools.menu.search_codes import search as search_edition
from tools.menu.search_codes import search_message, with_cautions
from tools.menu.tool import Result
from tools.reading.lists import by_company, read_list
from tools.reading.profile_words import read_premise

_SEARCH_SAYS_MORE = re.compile(
    r"(?i)\?|\b(?:and|then|dan|lalu) (?:then )?(?:compare|tell|explain|save|check|audit|which"
    r"|bandingkan|jelaskan|simpan|periksa)\b"
)


async def look_up(turn: Asked, codes: str) -> Result | list[Result] | None:
    """One bare code is shown in full; a list, or a code with anything beside it, is audited."""
    if re.fullmatch(r"(?i:kbli|category|kategori) [A-Va-v]|[A-V]", codes):
        return detail(codes[-1].upper(), None, turn.knowledge)
    if by_company(codes):
        return await audit(turn, codes)
    if (company := read_list(codes)) is None:
        return None
    first, *others = company.codes
    if not others and not first.title and company.profile == Profile():
        return detail(first.code, first.edition, turn.knowledge, turn.profile)
    return await audit(turn, codes)


async def audit(turn: Asked, codes: str, otherwise: Edition | None = None) -> list[Result] | None:
    results: list[Result] = []
    for name, text in by_company(codes) or [("", codes)]:
        if (company := read_list(text)) is None:
            return None
        given = tuple(replace(each, edition=each.edition or otherwise) for each in company.codes)
        # What the thread has said of the company still holds, unless it speaks of several.
        profile = company.profile if name else company.profile.over(turn.profile)
        results.append(await audit_company(Company(given, profile, name or None), turn))
    return results


async def convert(turn: Asked, codes: str) -> list[Result] | None:
    return await audit(turn, codes, otherwise=2020)


async def compare(turn: Asked, codes: str) -> Result | None:
    company = read_list(codes)
    if company is None:
        return None
    profile = company.profile.over(turn.profile)
    return compare_codes(company.codes, profile, turn.knowledge)


async def search(turn: Asked, year: str | None, query: str) -> Result | list[Result] | None:
    knowledge = turn.knowledge
    if _SEARCH_SAYS_MORE.search(query):
        return None
    if read_list(query):
        return await look_up(turn, query)
    if year == "2020":
        return await asyncio.to_thread(search_edition, query, 2020, knowledge)
    found = await asyncio.to_thread(search_message, query, knowledge)
    return with_cautions(found, replace(turn, profile=read_premise(query).over(turn.profile)))


@on_click.register
async def _on_details(action: ShowDetails, turn: Asked) -> Result:
    return replace(detail(*action.codes[0], turn.knowledge, turn.profile), query=action.query)


@on_click.register
async def _on_compare(action: Compare, turn: Asked) -> Result:
    codes = [GivenCode(code, edition=edition) for code, edition in action.codes]
    return compare_codes(codes, turn.profile, turn.knowledge)


# fmt: off
COMMANDS = (
    Command("search", search,
            r"search{_}(?:{YEAR}\W+)?(?P<query>.+)", r"cari{_}(?:{YEAR}\W+)?(?P<query>.+)"),
    Command("compare", compare, "compare{_}{CODES}", "bandingkan{_}{CODES}", True),
    Command("audit", audit, "(?:audit|check){_}{CODES}", "(?:audit|periksa|cek){_}{CODES}", True),
    Command("audit", convert, "convert{_}{CODES}", "konversi{_}{CODES}", True),
)
LOOK_UP = Command("lookup", look_up,
                  "(?:what is |what['’]s |details? )?{CODES}",
                  "(?:apa itu |rincian )?{CODES}", True)
# fmt: on
