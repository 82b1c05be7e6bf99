"""Reads the firm's notes, and the questions that lack one. The only writes are in `writes.py`."""

from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import select, text

from db.engine import Database
from db.schema.clients import notes

# Erasing a turn's words empties `memory`, so retention and deleted messages are honoured here.
_UNANSWERED = text("""
    SELECT memory->>'asked' AS asked, count(*) AS times FROM turns
    WHERE kind = 'unanswered' AND created_at > now() - :period AND memory->>'asked' <> ''
    GROUP BY 1 ORDER BY times DESC, max(id) DESC LIMIT :most
""")


@dataclass(frozen=True, slots=True)
class NoteRow:
    id: int
    question: str
    answer: str
    author: str
    written_on: date


async def in_force(db: Database) -> list[NoteRow]:
    columns = notes.c["id", "question", "answer", "author", "written_on"]
    rows = await db.run(select(*columns).where(notes.c.withdrawn_by.is_(None)).order_by(notes.c.id))
    return [NoteRow(*row) for row in rows]


async def unanswered(db: Database, period: timedelta, most: int) -> list[tuple[str, int]]:
    rows = await db.run(_UNANSWERED, {"period": period, "most": most})
    return [(row.asked, row.times) for row in rows]
