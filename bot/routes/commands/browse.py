"""The commands that filter the whole catalogue, and look for alternatives to a code."""

import asyncio
import re

from bot.routes.asked import Asked
from bot.routes.commands.grammar import Command
from tools.base.remarks import Problem
from tools.kbli.company import Profile
from tools.menu.alternatives import instead_of
from tools.menu.browse_codes import browse as browse_codes
from tools.menu.tool import Result
from tools.reading.browsing import read_browsing
from tools.reading.lists import read_list, read_qualifiers

_NOBODY = re.compile(r"(?i)(?:they|we|i|he|she|you|(?:the|my|our) client|mereka|kami|saya|klien)?")


async def browse(turn: Asked) -> Result | None:
    if (wanted := read_browsing(turn.message)) is None:
        return None
    is_command = turn.message.lower().startswith(("codes", "kode")) and "?" not in turn.message
    # Under a list, "which codes are closed?" asks about that list.
    if not (wanted.subject or is_command) and turn.state.on_screen:
        return None
    try:
        return await asyncio.to_thread(browse_codes, wanted, turn.profile, turn.knowledge)
    except Problem:
        if is_command:
            raise
        return None


async def alternatives(turn: Asked, codes: str, who: str | None = None) -> Result | None:
    said = (None, Profile()) if _NOBODY.fullmatch(who or "") else read_qualifiers(who or "")
    company = said and read_list(codes, said[1].over(turn.profile))
    if company is None or len(company.codes) != 1:
        return None
    return await instead_of(company.codes[0], company.profile, turn)


# fmt: off
COMMANDS = (
    Command("browse", alternatives,
            "(?:(?:what are|what is|are there|is there|show|list) )?(?:(?:the|any|an|some) )?"
            "alternatives?(?: codes?)?(?: (?:to|for))?{_}{CODES}",
            "(?:(?:apa|ada|adakah)(?: saja)? )?(?:kode |kbli )?(?:alternatif|pengganti)"
            "(?: (?:untuk|dari|selain))?{_}{CODES}(?: apa(?: saja)?)?"),
    Command("browse", alternatives,
            "(?:what|which)(?: else| (?:other )?(?:codes?|kbli))? (?:can|could|should) "
            "(?P<who>.{{1,60}}?) (?:use|hold|take|register|do) (?:instead|in place) of {CODES}",
            "(?:(?:kode|kbli) )?apa(?: saja)? yang (?:bisa|boleh|dapat) (?:di)?(?:pakai|gunakan)"
            "(?: (?P<who>.{{1,60}}?))?? (?:selain|sebagai (?:peng)?ganti) {CODES}"),
    Command("browse", browse,
            r"(?=.*\b(?:codes|kblis|activities|fields|sectors|businesses)\b"
            r"|(?:which|what)\b.*\bkbli\b).{{1,200}}",
            r"(?!(?:which|what)\b|.*\bcodes\b)(?=.*\b(?:kode|kbli|bidang usaha)\b).{{1,200}}"),
)
# fmt: on
