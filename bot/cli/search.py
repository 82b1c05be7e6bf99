"""`kbli-bot search`."""

import json
from pathlib import Path
from typing import Any

from bot.base.request import MAX_MESSAGE, storable
from bot.cli.session import read_file, session
from tools.base.language import UserError
from tools.reading.codes import EDITIONS
from tools.reference.knowledge import Knowledge
from tools.search.engine import Hit


async def search(text: str, file: Path | None, limit: int, year: str, as_json: bool) -> None:
    queries = [storable(text).strip()] if text.strip() else []
    if file:
        from tools.documents.reader import read_lines

        queries += read_lines(read_file(file))
    if not queries:
        raise UserError("The query is empty: give a description, or --file with one on each line.")
    if max(map(len, queries)) > MAX_MESSAGE:
        raise UserError(f"A query is too long: the limit is {MAX_MESSAGE:,} characters.")
    async with session() as app:
        knowledge = await app.library.current()
    if year == "2020" and not knowledge.catalogue.official:
        raise UserError("KBLI 2020 is not loaded.")
    for query in queries:
        hits = knowledge.search.find(query, limit, EDITIONS[year])
        results = [_describe(hit, query, knowledge) for hit in hits]
        if as_json:
            print(json.dumps({"query": query, "results": results}, ensure_ascii=False))
            continue
        if file:
            print(f"\n{query}")
        for result in results:
            english = f" ({result['unofficial_name']})" if result["unofficial_name"] else ""
            precedent = " [precedent]" if result["precedent"] else ""
            print(f"{result['code']}  {result['title']}{english}{precedent}")
        print(f"KBLI {year}; names in brackets are unofficial." if hits else "No code found.")


def _describe(hit: Hit, query: str, knowledge: Knowledge) -> dict[str, Any]:
    return {
        "code": hit.entry.code,
        "title": hit.entry.title,
        "edition": hit.entry.edition,
        "official": knowledge.catalogue.official,
        "unofficial_name": knowledge.catalogue.english_name(hit.entry),
        "score": round(hit.score, 3),
        "evidence": knowledge.search.evidence(hit.entry, query),
        "precedent": hit.precedent and hit.precedent.description,
    }
