"""Finds clients by name. A near match is only ever offered."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from rapidfuzz import fuzz, process

from db import clients as stored
from db.engine import Database
from tools.base.remarks import Problem
from tools.base.text import shorten
from tools.clients.records import Client
from tools.reading.names import LEGAL_FORMS, name_key

_NEAR = 80


@dataclass(frozen=True)
class Saved:
    id: int
    version: int
    client: Client
    changed_at: datetime

    @staticmethod
    def from_row(row: stored.ClientRow) -> "Saved":
        return Saved(row.id, row.version, Client.model_validate_json(row.record), row.changed_at)


async def by_names(db: Database, names: Iterable[str]) -> dict[str, Saved]:
    """Keyed by `name_key`."""
    rows = await stored.by_name_keys(db, {name_key(name) for name in names})
    return {name_key(saved.client.name): saved for saved in map(Saved.from_row, rows)}


async def by_name(db: Database, name: str) -> Saved | None:
    return next(iter((await by_names(db, [name])).values()), None)


async def by_id(db: Database, client_id: int) -> Saved | None:
    return next(map(Saved.from_row, await stored.by_id(db, client_id)), None)


async def by_nibs(db: Database, numbers: Iterable[str | None]) -> list[Saved]:
    wanted = set(filter(None, numbers))
    return list(map(Saved.from_row, await stored.by_nibs(db, wanted))) if wanted else []


async def near_names(db: Database, name: str) -> list[str]:
    key, keys = name_key(name), await stored.name_keys(db)
    alike = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=_NEAR, limit=3)
    bare = next((key.removeprefix(form) for form in LEGAL_FORMS if key.startswith(form)), key)
    containing = [other for other in keys if bare in other][:3] if len(bare) > 2 else []
    near = [*dict.fromkeys([*(match[0] for match in alike), *containing])][:3]
    found = await by_names(db, near)
    return [found[other].client.name for other in near if other != key and other in found]


async def require(db: Database, name: str) -> Saved:
    if saved := await by_name(db, name):
        return saved
    raise await no_such_client(db, name)


async def no_such_client(db: Database, name: str) -> Problem:
    near, name = ", ".join(await near_names(db, name)), shorten(name, 80)
    return Problem("clients.unknown_but_near" if near else "clients.unknown", name=name, near=near)
