"""The commands and buttons about codes."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.base.actions.codes import Compare, ShowDetails
from bot.base.reply import Remarked
from bot.routes.asked import Asked, Handled
from bot.routes.buttons import on_click
from bot.routes.commands.grammar import Command
from tools.base.remarks import Remark
from tools.base.text import listed
from tools.clients import lookup
from tools.kbli.catalogue import Edition
from tools.kbli.company import Company, GivenCode, Profile
from tools.menu.audit_codes import audit_company
from tools.menu.compare_codes import compare as compare_codes
from tools.menu.get_code import detail
from tools.menu.search_codes import search as search_edition
from tools.menu.search_codes import search_message, with_cautions
from tools.menu.tool import Result
from tools.reading.changes import supposed, updated
from tools.reading.codes import codes_in
from tools.reading.lists import by_company, read_list
from tools.reading.names import looks_like_company

_SEARCH_SAYS_MORE = re.compile(
    r"(?i)\?|\b(?:and|then|dan|lalu) (?:then )?(?:compare|tell|explain|save|check|audit|which"
    r"|bandingkan|jelaskan|simpan|periksa)\b"
)
_SEARCH_IS_THE_TRADE = re.compile(
    r"(?i)search (?:(?:and|&) (?:rescue|selection)|firm|fund"
    r"|engines? (?:optimi|market|advert|compan|agenc|portal|provider|start))"
)


async def look_up(turn: Asked, codes: str) -> Result | Handled | None:
    """One bare code is shown in full; a list, or a code with anything beside it, is audited."""
    if re.fullmatch(r"(?i:kbli|category|kategori) [A-Va-v]|[A-V]", codes):
        return detail(codes[-1].upper(), None, turn.knowledge)
    if company := read_list(codes):
        first, *others = company.codes
        if not others and not first.title and company.profile == Profile():
            return detail(first.code, first.edition, turn.knowledge, turn.profile)
    audited = await audit(turn, codes)
    return audited and replace(audited, kind="lookup")


async def audit(turn: Asked, codes: str, otherwise: Edition | None = None) -> Handled | None:
    named = by_company(codes, fewest=1)
    companies = []
    for name, text in named or [("", codes)]:
        if (company := read_list(text, await _known(name, turn))) is None:
            return None
        given = tuple(replace(each, edition=each.edition or otherwise) for each in company.codes)
        companies.append(Company(given, company.profile, name or None))
    results = [await audit_company(company, turn) for company in companies]
    is_the_company = not named or (len(named) == 1 and turn.state.names_a_client)
    return Handled(
        [*results, *([] if is_the_company else _on_named_lists(companies, turn))],
        "audit",
        company=results[0].audit.profile if is_the_company else None,
    )


async def audit_each(named: Sequence[tuple[str, str]], turn: Asked) -> list[Result]:
    """For lists that stand among other words."""
    companies = [
        Company(codes_in(text), updated(await _known(name, turn), text), name)
        for name, text in named
    ]
    results = [await audit_company(company, turn) for company in companies]
    return [*results, *_on_named_lists(companies, turn)]


async def _known(name: str, turn: Asked) -> Profile:
    """A named list takes nothing from the thread, only from that client's record."""
    if not name:
        return turn.profile
    saved = await lookup.by_name(turn.db, name) if turn.state.names_a_client else None
    return replace(saved.client.profile, business=None, existing=None) if saved else Profile()


def _on_named_lists(companies: Sequence[Company], turn: Asked) -> Iterator[Result]:
    names = [company.name or "" for company in companies]
    if not all(map(looks_like_company, names)):
        yield Remarked(Remark("named_lists.read_apart", names=listed(names)))
    unstated = [each.name or "" for each in companies if each.profile.foreign_owned is None]
    if unstated and turn.state.company.foreign_owned:
        yield Remarked(Remark("named_lists.not_the_threads", names=listed(unstated)))


async def convert(turn: Asked, codes: str) -> Handled | None:
    return await audit(turn, codes, otherwise=2020)


async def compare(turn: Asked, codes: str) -> Result | None:
    if (company := read_list(codes, turn.profile)) is None:
        return None
    return compare_codes(company.codes, company.profile, turn.knowledge)


async def search(turn: Asked, year: str | None, query: str) -> Result | Handled | None:
    knowledge = turn.knowledge
    if _SEARCH_SAYS_MORE.search(query) or _SEARCH_IS_THE_TRADE.match(turn.message):
        return None
    if read_list(query):
        return await look_up(turn, query)
    company = updated(turn.profile, query)
    if year == "2020":
        found = await asyncio.to_thread(search_edition, query, 2020, knowledge)
    else:
        found = await asyncio.to_thread(search_message, query, knowledge)
        found = with_cautions(found, replace(turn, profile=supposed(company, query)))
    return Handled([found], "search", company=company)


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
    Command("audit", audit, "(?:audit|check){_}{CODES}", "(?:audit|periksa|cek){_}{CODES}"),
    Command("audit", convert, "convert{_}{CODES}", "konversi{_}{CODES}"),
)
LOOK_UP = Command("lookup", look_up,
                  "(?:what is |what['’]s |details? )?{CODES}",
                  "(?:apa itu |rincian )?{CODES}", True)
# fmt: on
