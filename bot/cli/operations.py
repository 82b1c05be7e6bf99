"""The operator's subcommands."""

import json
from datetime import date
from pathlib import Path

from pydantic_core import to_json

from bot.cli import permits
from bot.cli.session import read_file, session
from bot.routes.alerts import catch_up
from bot.routes.asked import COMPLETE_ENDINGS
from bot.views.stats import stats_view, unanswered_view
from bot.views.terminal import draw
from db import clients, turns, usage
from tools.base.language import UserError
from tools.clients.records import Client
from tools.documents.reader import read_table
from tools.reference.facts import FactTable, TableKind
from tools.reference.unanswered import commonest_unanswered


async def export_clients(as_json: bool) -> None:
    async with session(with_catalogue=False) as app:
        rows = await clients.everyone(app.db)
    for row in rows:
        if as_json:
            print(
                json.dumps({"version": row.version, **json.loads(row.record)}, ensure_ascii=False)
            )
            continue
        client = Client.model_validate_json(row.record)
        codes = ", ".join(f"{held.code} ({held.edition})" for held in client.codes)
        print(f"{client.name}\tv{row.version}{' archived' if client.archived else ''}\t{codes}")


async def catalogue(reload: bool) -> None:
    async with session(with_catalogue=False) as app:
        load = app.library.load_catalogue if reload else app.library.ensure_catalogue
        await load(app.settings.kbli_source)
        await permits.try_permits(app)
        knowledge, permits_line = await app.library.current(), await permits.status(app)
    old, new = knowledge.catalogue.leaves(2020), knowledge.catalogue.leaves(2025)
    pairs = sum(len(knowledge.catalogue.heirs(entry.code)) for entry in old)
    print(f"KBLI 2025: {len(new):,} codes\nKBLI 2020: {len(old):,} codes\nConversions: {pairs:,}")
    print(f"Precedents: {len(knowledge.precedents):,}")
    for table in knowledge.facts.tables.values():
        print(f"{table.kind}: {len(table.rows):,} rows as of {table.as_of} ({table.source})")
    print(permits_line)


async def load_facts(
    kind: TableKind, file: Path, as_of: date | None, source: str | None, lift: bool
) -> None:
    if as_of and as_of > date.today():
        raise UserError(f"--as-of {as_of} is in the future.")
    if kind == "permits":
        await permits.load_file(file, as_of, source)
        return
    if not (as_of and source):
        raise UserError("Give the table's date with --as-of, and its origin with --source.")
    table = FactTable(kind, source, as_of, read_table(read_file(file)))
    async with session() as app:
        # What is in use now is what the new table will be compared with.
        await catch_up(app.db, await app.library.current(), app.processes)
        rows = await app.library.load_facts(table, lift)
    print(f"Loaded {len(table.rows):,} rows of {kind}, as of {as_of}.")
    print(
        f"{len(rows.added):,} added, {len(rows.removed):,} removed, {len(rows.changed):,} changed."
    )
    if rows:
        print("Ask `what changed` to see which clients it hits.")


async def stats(days: int) -> None:
    async with session(with_catalogue=False) as app:
        figures = await usage.stats(app.db, days, COMPLETE_ENDINGS)
        rulebook = (await app.library.current()).rulebook
        questions = await commonest_unanswered(app.db, days, rulebook)
    say = app.settings.kbli_language
    draw([*stats_view(figures, say), *unanswered_view(questions, say)])


async def trace(turn_id: int) -> None:
    async with session(with_catalogue=False) as app:
        row = await turns.get(app.db, turn_id)
    if row is None:
        raise UserError(f"There is no turn {turn_id}.")
    print(to_json(row, indent=2).decode())
