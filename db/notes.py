"""Reads the firm's own notes. The only writes are in `writes.py`."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import select

from db.engine import Database
from db.schema.clients import notes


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
