"""Notices that the fact tables changed, by a load or a release, and records whom that hits."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, TypeVar

from bot.base.process import Processes
from bot.base.reply import Attachment
from bot.views.alerts import Alert, alert_book
from bot.views.digest import Digest, digest
from db import alerts as stored
from db import catalogue, clients
from db.engine import Database
from tools.base.language import Language
from tools.clients.impact import Impact
from tools.reference.facts import Facts, FactTable
from tools.reference.knowledge import Knowledge
from tools.reference.snapshot import restored, shipped_mark, snapshot, table_changes

T = TypeVar("T")


async def is_behind(db: Database) -> bool:
    return not await stored.was_seen(db, await _mark(db))


async def catch_up(db: Database, knowledge: Knowledge, processes: Processes) -> None:
    """Tables that were seen once are never news again, so a replica of the release before stays
    silent during an upgrade."""
    async with stored.comparing(db):
        mark = await _mark(db)
        if await stored.was_seen(db, mark):
            return
        if not await stored.was_seen(db):
            await stored.record(db, mark, snapshot(await _facts_in_use(db)))
        elif knowledge.catalogue.official:  # Without it, no older code would be judged.
            await processes.run(_connected, _compare, db, knowledge, mark)


def alert_of(row: stored.AlertRow) -> Alert:
    return Alert(row.id, row.seen_at, Digest.model_validate(row.summary))


async def book_of(
    alert: Alert, say: Language, db: Database, processes: Processes
) -> Attachment | None:
    """None when the message says it all."""
    if alert.summary.is_whole:
        return None
    return await processes.run(_connected, _book, db, alert.id, say)


async def _mark(db: Database) -> str:
    return f"{shipped_mark()}-{(await catalogue.versions(db)).get('facts', '')}"


async def _facts_in_use(db: Database) -> Facts:
    """Read after the mark, since a caller's may be older than it."""
    loaded = await catalogue.loaded_fact_tables(db)
    tables = [FactTable(row.kind, row.source, row.as_of, row.rows) for row in loaded]
    return await asyncio.to_thread(Facts, tables)


async def _compare(db: Database, knowledge: Knowledge, mark: str) -> None:
    knowledge = replace(knowledge, facts=await _facts_in_use(db))
    before, not_compared = restored(await stored.last_tables(db), knowledge.facts)
    found: dict[str, Any] = {}
    if tables := table_changes(before, knowledge.facts):
        records = await clients.active_records(db)
        whole = digest(tables, not_compared, records, Impact(before, knowledge), knowledge)
        found = {"digest": whole, "summary": whole.abridged(), "clients_hit": whole.clients_hit}
    await stored.record(db, mark, snapshot(knowledge.facts), **found)


async def _book(db: Database, alert_id: int, say: Language) -> Attachment:
    return alert_book(Digest.model_validate_json(await stored.digest(db, alert_id)), say)


def _connected(work: Callable[..., Awaitable[T]], db: Database, *arguments: Any) -> T:
    async def run() -> T:
        try:
            return await work(db, *arguments)
        finally:
            await db.close()

    return asyncio.run(run())
