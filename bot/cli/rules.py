"""`kbli-bot rules`."""

import json
from pathlib import Path
from typing import Any

from bot.base.request import MAX_MESSAGE, storable
from bot.cli.session import read_file, session
from bot.views.blocks import escape, section
from bot.views.page import Page
from bot.views.phrases import Phrases
from bot.views.rules import contents_view, found_view, provenance
from bot.views.terminal import draw
from tools.base.language import Language, UserError
from tools.documents.reader import read_lines
from tools.reference.rulebook import Note, Rule


async def rules(text: str, file: Path | None, as_json: bool) -> None:
    questions = [storable(text).strip()] if text.strip() else []
    questions += read_lines(read_file(file)) if file else []
    if not questions and (file or as_json):
        raise UserError("The question is empty: give one, or --file with one on each line.")
    if max(map(len, questions), default=0) > MAX_MESSAGE:
        raise UserError(f"A question is too long: the limit is {MAX_MESSAGE:,} characters.")
    async with session() as app:
        knowledge = await app.library.current()
    usual = app.settings.kbli_language
    if not questions:
        draw(contents_view(Page(knowledge, usual)))
    for question in questions:
        say = knowledge.search.language(question) or usual
        found = knowledge.rulebook.find(question)
        if as_json:
            results = [_describe(entry, say) for entry in found]
            print(json.dumps({"query": question, "results": results}, ensure_ascii=False))
            continue
        if file:
            print()
            draw(section(f"› {escape(question)}"))
        nothing = section(escape(Phrases("notes", say)("nothing_found")))
        draw(found_view(found, Page(knowledge, say)) if found else nothing)


def _describe(entry: Rule | Note, say: Language) -> dict[str, Any]:
    if isinstance(entry, Note):
        return {
            "id": entry.key,
            "question": entry.question,
            "answer": entry.answer,
            "basis": provenance(entry, say),
            "confidence": "firm's note",
            "as_of": str(entry.written_on),
            "source": entry.author,
        }
    return {
        "id": entry.key,
        "question": entry.question(say),
        "answer": entry.answer(say),
        "basis": entry.basis(say) or provenance(entry, say),
        "confidence": entry.confidence,
        "as_of": str(entry.as_of),
        "source": entry.source,
    }
