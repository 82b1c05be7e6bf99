"""`kbli-bot audit`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic_core import to_json

from bot.cli.company import together
from bot.cli.session import session
from bot.routes.review import Stated
from bot.views.audits import unabridged_view
from bot.views.findings import audit_json
from bot.views.page import Page
from bot.views.terminal import draw
from tools.base.language import Language, UserError
from tools.base.text import shorten
from tools.kbli.company import Company, Profile
from tools.reading.codes import EDITIONS
from tools.reading.lists import by_company, read_list
from tools.rules.audit import audit as audit_company


async def audit(
    codes: str,
    files: Sequence[Path],
    year: str | None,
    profile: Profile,
    say: Language,
    as_json: bool,
) -> None:
    stated = Stated(EDITIONS.get(year or ""), profile)
    companies = [
        _read(name, text, profile) for name, text in by_company(codes) or [("", codes)] if text
    ]
    if not (companies or files):
        raise UserError("Give codes, or --file.")
    if companies:
        async with session() as app:
            knowledge = await app.library.current()
        for company in companies:
            result = audit_company(stated.apply(company), knowledge)
            if as_json:
                print(to_json(audit_json(result, knowledge, say)).decode())
            else:
                draw(unabridged_view(result, Page(knowledge, say)))
    if files:
        from bot.cli.papers import audit_files  # The readers are slow to import.

        await audit_files(files, stated, say, as_json)


def _read(name: str, codes: str, options: Profile) -> Company:
    if (company := read_list(codes)) is None:
        raise UserError(
            f"Not a list of codes: {shorten(codes, 60)!r}. Describe the company with --business."
        )
    if len({options.scale, company.profile.scale} - {None}) > 1:
        raise UserError("The command describes the company twice, and differs on its scale.")
    return replace(company, name=name or None, profile=together(options, company.profile))
