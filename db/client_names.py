"""Clients' names, for type-ahead."""

from sqlalchemy import func, select

from db.engine import Database
from db.schema.clients import clients


async def like(db: Database, typed: str, limit: int) -> list[str]:
    """Active clients whose names hold every typed word, shortest first."""
    name = clients.c.name
    words = [name.icontains(word.strip(".,"), autoescape=True) for word in typed.split()[:10]]
    rows = await db.run(
        select(name)
        .where(~clients.c.archived, *words)
        .order_by(func.length(name), name)
        .limit(limit)
    )
    return [row.name for row in rows]
