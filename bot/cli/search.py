"""`kbli-bot search`. Most of its time is imports, so it makes only those that it needs."""

import asyncio
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.base.request import MAX_MESSAGE, storable
from bot.base.settings import load_settings
from db.glance import glance
from tools.base.language import UserError
from tools.kbli.catalogue import Catalogue

if TYPE_CHECKING:
    from tools.search.engine import Hit, Search


async def search(text: str, file: Path | None, limit: int, year: str, as_json: bool) -> None:
    queries = [storable(text).strip()] if text.strip() else []
    if file:
        from bot.cli.session import read_file
        from tools.documents.reader import read_lines

        queries += read_lines(read_file(file))
    if not queries:
        raise UserError("The query is empty: give a description, or --file with one on each line.")
    if max(map(len, queries)) > MAX_MESSAGE:
        raise UserError(f"A query is too long: the limit is {MAX_MESSAGE:,} characters.")
    catalogue, index = await _cached() or await _built()
    if year == "2020" and not catalogue.official:
        raise UserError("KBLI 2020 is not loaded.")
    for query in queries:
        hits = index.find(query, limit, 2020 if year == "2020" else 2025)
        results = [_describe(hit, query, catalogue, index) for hit in hits]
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


async def _cached() -> "tuple[Catalogue, Search] | None":
    """The index is read while Postgres starts, says whether it is current, and stops."""
    settings = load_settings()
    url = settings.database_url.get_secret_value() if settings.database_url else None
    asking = asyncio.get_running_loop().run_in_executor(None, glance, url, settings.kbli_data_dir)
    from tools.reference.index_cache import read_index, with_precedents
    from tools.search.engine import Precedent

    cached, stored = read_index(settings.kbli_data_dir), await asking
    if not (cached and stored and cached.version == stored.catalogue_version):
        return None
    precedents = [Precedent(*row) for row in stored.precedents]
    return cached.catalogue, with_precedents(settings.kbli_data_dir, cached, precedents).search


async def _built() -> "tuple[Catalogue, Search]":
    from bot.cli.session import session

    async with session() as app:
        knowledge = await app.library.current()
    return knowledge.catalogue, knowledge.search


def _describe(hit: "Hit", query: str, catalogue: Catalogue, index: "Search") -> dict[str, Any]:
    return {
        "code": hit.entry.code,
        "title": hit.entry.title,
        "edition": hit.entry.edition,
        "official": catalogue.official,
        "unofficial_name": catalogue.english_name(hit.entry),
        "score": round(hit.score, 3),
        "evidence": index.evidence(hit.entry, query),
        "precedent": hit.precedent and hit.precedent.description,
    }
