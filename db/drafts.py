"""The heirs that people have picked from menus. A draft changes no client."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.dialects.postgresql import insert

from db.engine import Database
from db.schema.clients import drafts


async def choose(
    db: Database, user_id: str, client_id: int, old_code: str, heirs: Sequence[str]
) -> None:
    choice = {"heirs": heirs, "chosen_at": func.now()}
    await db.run(
        insert(drafts)
        .values(user_id=user_id, client_id=client_id, old_code=old_code, **choice)
        .on_conflict_do_update(constraint=drafts.primary_key, set_=choice)
    )


async def chosen(db: Database, user_id: str, client_id: int) -> dict[str, list[str]]:
    """By old code."""
    whose = drafts.c.user_id == user_id, drafts.c.client_id == client_id
    rows = await db.run(select(drafts.c.old_code, drafts.c.heirs).where(*whose))
    return {row.old_code: row.heirs for row in rows}


async def erase_older_than(db: Database, age: timedelta) -> None:
    await db.run(delete(drafts).where(drafts.c.chosen_at < func.now() - age))
