"""`kbli-bot codes`."""

from dataclasses import replace

from pydantic_core import to_json

from bot.cli.session import session
from bot.views.browsing import code_json, list_blocks
from bot.views.page import Page
from bot.views.terminal import draw
from tools.base.language import Language, UserError
from tools.base.text import shorten
from tools.kbli.company import Profile
from tools.menu.browse_codes import browse
from tools.reading.browsing import read_subject, risk_named


async def codes(
    words: str, profile: Profile, only_open: bool, risk: str | None, say: Language, as_json: bool
) -> None:
    said, level = read_subject(words), risk_named(risk or "")
    if risk is not None and level is None:
        raise UserError(
            f"--risk is low, medium-low, medium-high or high, not {shorten(risk, 30)!r}."
        )
    standing = "open" if only_open else said.standing
    wanted = replace(said, standing=standing, risk=level or said.risk)
    async with session() as app:
        page = Page(await app.library.current(), say)
    found = browse(wanted, profile, page.knowledge)
    if not as_json:
        draw(list_blocks(found, page))
        return
    for each in found.kept:
        print(to_json(code_json(each, page)).decode())
