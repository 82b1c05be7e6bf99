"""Keeps this process's `Knowledge` in step with Postgres."""

import asyncio
import time
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

from db import catalogue as stored
from db import notes, permits
from db.engine import Database
from tools.base.language import UserError
from tools.base.text import listed
from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.glossary import load_glossary
from tools.reference.dataset import Dataset, Difference
from tools.reference.facts import Facts, FactTable, Restriction
from tools.reference.index_cache import Indexed, read_index, with_precedents, write_index
from tools.reference.knowledge import Knowledge
from tools.reference.rulebook import Note
from tools.search.engine import Precedent, Search


class Library:
    def __init__(self, db: Database, cache_dir: Path) -> None:
        self._db = db
        self._cache_dir = cache_dir
        self._lock = asyncio.Lock()
        self._versions: dict[stored.Subject, str] = {}
        self._checked = 0.0
        self._index: Indexed | None = None
        self._precedents: dict[int, Precedent] = {}
        self._knowledge: Knowledge | None = None

    async def current(self) -> Knowledge:
        """Asks Postgres every time, so that a change holds for the next turn on any replica."""
        asked = time.monotonic()
        async with self._lock:
            # Turns that wait together share the next answer, which is newer than their question.
            if self._knowledge is None or self._checked <= asked:
                checking = time.monotonic()
                versions = await stored.versions(self._db)
                if self._knowledge is None or versions != self._versions:
                    self._knowledge = await self._load(versions)
                self._versions, self._checked = versions, checking
            return self._knowledge

    async def ensure_catalogue(self, source: str | None) -> None:
        """Loads it if it is missing. Raises SourceError, and then has changed nothing."""
        if "catalogue" not in await stored.versions(self._db):
            await self.load_catalogue(source)

    async def load_catalogue(self, source: str | None) -> None:
        # Imported here because they are slow to import and seldom needed.
        from tools.kbli.official import read_official
        from tools.kbli.sources import fetch_files

        entries, pairs = await asyncio.to_thread(lambda: read_official(fetch_files(source)))
        await stored.replace_catalogue(self._db, [asdict(entry) for entry in entries], pairs)

    async def load_facts(self, table: FactTable, allow_lifting: bool) -> Difference[Any]:
        knowledge = await self.current()
        in_use = knowledge.facts.tables.get(table.kind)
        if in_use is None:
            raise UserError(f"The tables are {', '.join(knowledge.facts.tables)}.")
        if table.as_of < in_use.as_of:
            raise UserError(f"The {table.kind} table in use is newer ({in_use.as_of}).")
        version = in_use.version(table.source, table.as_of, table.rows)
        Facts([table])  # Refuses a table whose rows are sound but not all there.
        if unknown := sorted(c for c in _codes(version) if not knowledge.catalogue.get(c)):
            raise UserError(f"Not KBLI 2025 codes: {', '.join(unknown[:10])}.")
        # A missing risk row reads as "not known", but a missing restriction would read as "open".
        dropped = _codes(in_use) - _codes(version) if in_use.row_type is Restriction else set()
        if dropped and not allow_lifting:
            raise UserError(
                f"This table replaces the one in use, and lifts every rule on {len(dropped)} codes"
                f" ({listed(sorted(dropped))}). Add their rows, or pass --lift."
            )
        await stored.add_fact_table(self._db, table.kind, table.source, table.as_of, table.rows)
        return version.since(in_use)

    async def _load(self, versions: dict[stored.Subject, str]) -> Knowledge:
        """Builds again only the parts whose stored data changed."""
        changed = {name for name in versions if versions[name] != self._versions.get(name)}
        knowledge, indexed = self._knowledge, self._index
        if knowledge is None or indexed is None or "catalogue" in changed:
            indexed = await self._indexed(versions.get("catalogue", ""))
            knowledge = Knowledge(indexed.catalogue, Facts(), indexed.search)
            changed = set(versions)
        if changed & {"facts", "permits"}:
            tables, days = await self._loaded_tables(), await permits.issuing_days(self._db)
            knowledge = replace(knowledge, facts=await asyncio.to_thread(Facts, tables, days))
        if "precedents" in changed:
            precedents = await self._precedents_in_force()
            indexed = await asyncio.to_thread(with_precedents, self._cache_dir, indexed, precedents)
            knowledge = replace(knowledge, search=indexed.search, precedents=precedents)
        if "notes" in changed:
            in_force = [Note(*astuple(row)) for row in await notes.in_force(self._db)]
            knowledge = await asyncio.to_thread(knowledge.with_notes, in_force)
        self._index = indexed
        return knowledge

    async def _precedents_in_force(self) -> list[Precedent]:
        """Reads only those that are new to this process."""
        stamps = await stored.precedent_stamps(self._db)
        known = self._precedents
        unread = [stamp for stamp in stamps if stamp not in known]
        for row in await stored.precedents_by_stamp(self._db, unread):
            known[row.stamp] = Precedent(row.id, row.description, row.code)
        self._precedents = {stamp: known[stamp] for stamp in stamps if stamp in known}
        return list(self._precedents.values())

    async def _loaded_tables(self) -> list[FactTable]:
        rows = await stored.loaded_fact_tables(self._db)
        return [FactTable(row.kind, row.source, row.as_of, row.rows) for row in rows]

    async def _indexed(self, version: str) -> Indexed:
        cached = await asyncio.to_thread(read_index, self._cache_dir)
        if cached and cached.version == version:
            return cached
        rows, pairs = await stored.read_catalogue(self._db)

        def build() -> Indexed:
            entries = [Entry(r.edition, r.code, r.title, r.description, r.parent) for r in rows]
            catalogue = Catalogue(entries, pairs, load_glossary())
            indexed = Indexed(version, catalogue, Search(catalogue))
            write_index(self._cache_dir, indexed)
            return indexed

        return await asyncio.to_thread(build)


def _codes(dataset: Dataset[Any]) -> set[str]:
    return {code for record in dataset.records if (code := getattr(record, "code", None))}
