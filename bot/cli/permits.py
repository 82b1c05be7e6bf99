"""`kbli-bot permits`, and loading the permits file."""

import sys
from datetime import date
from pathlib import Path

from pydantic_core import to_json

from bot.cli.session import session
from bot.turn.app import App
from bot.views.page import Page
from bot.views.permit_json import permits_json
from bot.views.permits import permit_blocks
from bot.views.terminal import draw
from db.permits import file_in_use
from tools.base.language import Language, UserError
from tools.base.text import listed, shorten
from tools.kbli.company import Profile
from tools.menu.permits import look_up_permits
from tools.reading.lists import read_list
from tools.reference.permit_loading import ensure_permits, load_permits


async def permits(code: str, profile: Profile, say: Language, as_json: bool) -> None:
    company = read_list(code)
    if company is None or len(company.codes) != 1:
        raise UserError(f"Give one code, not {shorten(code, 60)!r}.")
    (given,), profile = company.codes, profile.over(company.profile)
    async with session() as app:
        await try_permits(app)
        knowledge = await app.library.current()
        entry = knowledge.require(given.code, given.edition)
        found = await look_up_permits(entry, profile, app.db, knowledge, [given], given.title)
        # A terminal has no menu, so the other scopes follow.
        others = [
            await look_up_permits(entry, profile, app.db, knowledge, picked=at)
            for at, scope in enumerate(found.listing.scopes)
            if at != found.at and scope.at(found.profile.scale) and not as_json
        ]
    if as_json:
        print(to_json(permits_json(found)).decode())
        return
    draw(permit_blocks(found, Page(knowledge, say), others))
    print(found.listing.url)


async def try_permits(app: App) -> None:
    """Only for a command that needs them, so that no other waits for the download."""
    try:
        await ensure_permits(app.db, app.settings.kbli_source)
    except UserError as error:
        print(error, file=sys.stderr)


async def load_file(path: Path, as_of: date | None, source: str | None) -> None:
    async with session(with_catalogue=False) as app:
        facts = (await app.library.current()).facts
        before = await file_in_use(app.db)
        with path.open("rb") as file:
            loaded = await load_permits(app.db, file, facts, source or path.name, as_of)
    was = f" (before: {before.codes:,})" if before else ""
    print(f"Loaded permits as of {loaded.as_of}: {loaded.codes:,} codes.")
    print(f"{loaded.with_rows:,} have details{was}; the risk table knows {len(facts.risks):,}.")
    if loaded.differing:
        print(f"Risk levels differ from that table's for {listed(loaded.differing)}.")


async def status(app: App) -> str:
    """One line for the operator."""
    if file := await file_in_use(app.db):
        return f"permits: {file.codes:,} codes as of {file.as_of} ({file.source})"
    return "permits: not loaded, so answers give only the risk level and licence"
