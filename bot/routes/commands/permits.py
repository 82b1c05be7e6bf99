"""The commands, the button and the menus about a code's permits."""

from dataclasses import replace

from bot.base.actions.permits import PickPermits, ShowPermits
from bot.routes.asked import Asked, Handled, refused
from bot.routes.buttons import on_click
from bot.routes.commands.grammar import Command
from tools.base.remarks import Problem, Remark
from tools.kbli.company import Profile
from tools.menu.permits import SupportingPermit, look_up_permits, permits_for
from tools.menu.tool import Result
from tools.reading.lists import read_list
from tools.reading.profile_words import read_premise
from tools.reference.permits import SCALES

_MOST_CODES = 4
_OWNERS = {"foreign": True, "local": False, "unknown": None}


async def permits(turn: Asked, codes: str) -> list[Result] | None:
    if (company := read_list(codes, turn.profile)) is None:
        return None
    distinct = list({given.code: given for given in company.codes}.values())
    if len(distinct) > _MOST_CODES:
        raise Problem("permits.too_many", most=_MOST_CODES)
    profile, knowledge = company.profile, turn.knowledge
    found: dict[str, Result] = {}
    for given in distinct:
        entry = knowledge.require(given.code, given.edition)
        judged = () if found else distinct  # One verdict, which can then speak of clashes.
        result = await look_up_permits(entry, profile, turn.db, knowledge, judged, given.title)
        found.setdefault(result.entry.code, result)
    return list(found.values())


@on_click.register
async def _on_permits(action: ShowPermits, turn: Asked) -> Handled:
    entry = turn.knowledge.require(*action.codes[0])
    profile = read_premise(action.query).over(turn.profile)
    found = await permits_for(entry, profile, action.query, turn)
    return Handled([found], "permits", "button")


@on_click.register
async def _on_pick(action: PickPermits, turn: Asked) -> Handled:
    entry, chosen = turn.knowledge.require(action.code, 2025), next(iter(action.chosen), 0)
    profile = Profile(_OWNERS[action.owners], None if action.scale == "unknown" else action.scale)
    if action.menu == "scale" and chosen < len(SCALES):
        profile = replace(profile, scale=SCALES[chosen])
    scope = chosen if action.menu == "scope" else action.scope
    found = await look_up_permits(entry, profile, turn.db, turn.knowledge, picked=scope)
    shown: Result = found
    if action.menu == "supporting":
        if chosen >= len(found.listing.supporting):
            return refused(Remark("permits.replaced"), action.language)
        shown = SupportingPermit(entry, found.listing, chosen)
    return Handled([shown], "permits", "button", language=action.language)


COMMANDS = (
    Command(
        "permits",
        permits,
        "(?:permits?|licen[cs]es?|requirements|obligations)(?: (?:for|of))?{_}{CODES}",
        "(?:i[zj]in|perizinan|(?:per)?syarat(?:an)?|kewajiban)(?: untuk)?{_}{CODES}",
        describes_company=True,
    ),
)
