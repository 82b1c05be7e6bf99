"""`kbli-bot audit`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic_core import to_json

from bot.cli.session import read_file, session
from bot.routes.review import Stated, audit_document
from bot.views.findings import audit_json
from bot.views.page import Page
from bot.views.terminal import draw
from bot.views.verdicts import verdict_blocks
from bot.views.wording import word
from tools.base.language import Language, UserError
from tools.base.text import shorten
from tools.documents.reader import read_upload
from tools.kbli.company import Profile
from tools.reading.codes import EDITIONS
from tools.reading.lists import read_list
from tools.rules.audit import audit as audit_company


async def audit(
    codes: str,
    files: Sequence[Path],
    year: str | None,
    profile: Profile,
    say: Language,
    as_json: bool,
) -> None:
    company = read_list(codes)
    if codes and company is None:
        raise UserError(
            f"Not a list of codes: {shorten(codes, 60)!r}. Describe the company with --business."
        )
    if not (company or files):
        raise UserError("Give codes, or --file.")
    async with session() as app:
        knowledge = await app.library.current()
    stated = Stated(EDITIONS.get(year or ""), profile)
    audits = [audit_company(stated.apply(company), knowledge)] if company else []
    for file in files:
        document = read_upload(read_file(file), knowledge.catalogue)
        doubts = [word(doubt, say) for doubt in document.doubts]
        if not document.companies:
            raise UserError(" ".join([f"No KBLI codes were found in {file.name}.", *doubts[:2]]))
        unread = (row for row in document.rows if row.use in ("skipped", "description"))
        for line in (
            *doubts,
            *(f"Row {r.number}: {word(r.remark, say) if r.remark else 'no code'}" for r in unread),
        ):
            print(f"{file.name}: {line}", file=sys.stderr)
        audits += audit_document(document, stated, knowledge)
    for result in audits:
        if as_json:
            print(to_json(audit_json(result, knowledge, say)).decode())
        else:
            drawn = verdict_blocks(result, Page(knowledge, say), unabridged=True)
            draw([*drawn.top, *drawn.fold])
