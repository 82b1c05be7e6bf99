"""Keeps this process's `Knowledge` in step with Postgres."""

import asyncio
import hashlib
import os
import pickle
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from db import catalogue as stored
from db.engine import Database
from tools.base.language import UserError
from tools.base.text import listed
from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.glossary import load_glossary
from tools.reference.facts import Facts, FactTable
from tools.reference.knowledge import Knowledge
from tools.search.engine import Precedent, Search


class Library:
    def __init__(self, db: Database, cache_dir: Path) -> None:
        self._db = db
        self._cache_file = cache_dir / "search-index.pickle"
        self._lock = asyncio.Lock()
        self._versions: dict[stored.Subject, str] = {}
        self._knowledge: Knowledge | None = None

    async def current(self) -> Knowledge:
        """Asks Postgres every time, so that a change holds for the next turn on any replica."""
        versions = await stored.versions(self._db)
        async with self._lock:
            if self._knowledge is None or versions != self._versions:
                self._knowledge = await self._load(versions)
                self._versions = versions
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

    async def load_facts(self, table: FactTable, allow_lifting: bool) -> None:
        knowledge = await self.current()
        in_use = knowledge.facts.tables[table.kind]
        if table.as_of < in_use.as_of:
            raise UserError(f"The {table.kind} table in use is newer ({in_use.as_of}).")
        facts = Facts([table])
        codes = {*facts.risks, *facts.restrictions} & {row.get("code") for row in table.rows}
        if unknown := sorted(c for c in codes if c and not knowledge.catalogue.get(c)):
            raise UserError(f"Not KBLI 2025 codes: {', '.join(unknown[:10])}.")
        # A missing risk row reads as "not known", but a missing restriction would read as "open".
        dropped = set(knowledge.facts.restrictions) - set(facts.restrictions)
        if table.kind == "restrictions" and dropped and not allow_lifting:
            raise UserError(
                f"This table replaces the one in use, and lifts every rule on {len(dropped)} codes"
                f" ({listed(sorted(filter(None, dropped)))}). Add their rows, or pass --lift."
            )
        await stored.add_fact_table(self._db, table.kind, table.source, table.as_of, table.rows)

    async def _load(self, versions: dict[stored.Subject, str]) -> Knowledge:
        key = _cache_key(versions)
        if cached := await asyncio.to_thread(self._read_cache, key):
            return cached
        previous = self._knowledge
        if versions.get("catalogue") != self._versions.get("catalogue"):
            previous = None
        rows, pairs = ([], []) if previous else await stored.read_catalogue(self._db)
        tables = [
            FactTable(row.kind, row.source, row.as_of, row.rows)
            for row in await stored.loaded_fact_tables(self._db)
        ]
        precedents = [
            Precedent(r.id, r.description, r.code)
            for r in await stored.precedents_in_force(self._db)
        ]

        def build() -> Knowledge:
            catalogue = previous.catalogue if previous else _catalogue(rows, pairs)
            search = previous.search if previous else Search(catalogue)
            knowledge = Knowledge(
                catalogue, Facts(tables), search.with_precedents(precedents), precedents
            )
            self._write_cache(key, knowledge)
            return knowledge

        return await asyncio.to_thread(build)

    def _read_cache(self, key: bytes) -> Knowledge | None:
        # The cache is disposable: whatever is wrong with it, it is built again.
        with suppress(Exception), self._cache_file.open("rb") as file:
            ours = os.fstat(file.fileno()).st_uid == os.geteuid()
            if ours and file.read(len(key)) == key:
                knowledge: Knowledge = pickle.load(file)
                return knowledge
        return None

    def _write_cache(self, key: bytes, knowledge: Knowledge) -> None:
        draft = self._cache_file.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            draft.parent.mkdir(parents=True, exist_ok=True)
            # Precedents describe clients' businesses.
            draft.touch(mode=0o600)
            draft.write_bytes(key + pickle.dumps(knowledge))
            draft.replace(self._cache_file)


def _catalogue(rows: Sequence[Any], pairs: list[tuple[str, str]]) -> Catalogue:
    return Catalogue([Entry(*row) for row in rows], pairs, load_glossary())


def _cache_key(versions: dict[stored.Subject, str]) -> bytes:
    """Changes with the stored data, and with any of our code or data that builds the index."""
    files = sorted(p for p in Path(__file__).parents[1].rglob("*.*") if p.suffix != ".pyc")
    stamps = [(path.name, path.stat().st_mtime_ns, path.stat().st_size) for path in files]
    return hashlib.sha256(repr((sorted(versions.items()), stamps)).encode()).digest()
