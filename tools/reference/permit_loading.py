"""Puts a permits file into Postgres: all of it, or nothing."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from tempfile import TemporaryFile
from typing import BinaryIO

import structlog

from db import permits as stored
from db.engine import Database
from tools.base.language import UserError
from tools.kbli.sources import PERMITS_CREDIT, fetch_permits
from tools.reference.facts import Facts
from tools.reference.issuing_times import time_key
from tools.reference.permit_file import BadFileError, copied_on, read_entries
from tools.reference.permits import Listing, disagrees

_BATCH = 25
# Nobody can mend the downloaded file, so a few odd entries must not cost all the others.
_MOST_FAULTS_DOWNLOADED = 0.1

log = structlog.get_logger()


class _LoadedMeanwhile(Exception):
    pass


@dataclass
class Loaded:
    as_of: date
    codes: int = 0
    with_rows: int = 0
    differing: list[str] = field(default_factory=list)
    """Codes whose risk levels are not those of the table in use."""
    faults: list[str] = field(default_factory=list)
    times: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def count(self, listing: Listing, facts: Facts) -> None:
        self.codes += 1
        self.with_rows += bool(listing.levels)
        if disagrees(listing, facts):
            self.differing.append(listing.code)
        for row in (row for scope in listing.scopes for row in scope.rows):
            self.times[time_key(listing.code, row.scale, row.level)].add(row.time.lower())

    def issuing_days(self) -> dict[str, int]:
        """Only where every scope with that scale and level gives the same number of days."""
        return {
            key: int(days[1])
            for key, (time, *others) in self.times.items()
            if not others and (days := re.fullmatch(r"([0-9]{1,4}) hari", time))
        }


async def ensure_permits(db: Database, source: str | None) -> None:
    """Loads the file if none is. A failed download raises UserError; an absent file does not."""
    if await stored.file_in_use(db):
        return
    with TemporaryFile() as file:
        if not await asyncio.to_thread(fetch_permits, source, file):
            return
        facts = await asyncio.to_thread(Facts)
        origin = "KBLI_SOURCE" if source else PERMITS_CREDIT
        try:
            loaded = await load_permits(db, file, facts, origin, downloaded=True)
        except _LoadedMeanwhile:
            return
        except BadFileError as error:  # Trying again at once would only fetch the same.
            log.warning("permits_refused", cause=str(error))
            return
    if loaded.faults:
        log.warning("permits_skipped", entries=len(loaded.faults), first=loaded.faults[0])
    log.info("permits_loaded", codes=loaded.with_rows, other_risk_levels=len(loaded.differing))


async def load_permits(
    db: Database,
    file: BinaryIO,
    facts: Facts,
    source: str,
    as_of: date | None = None,
    downloaded: bool = False,
) -> Loaded:
    copied = await asyncio.to_thread(copied_on, file)
    if (as_of := as_of or copied) is None:
        raise BadFileError("it has no date in meta.fetchedTo")
    if as_of > date.today():
        raise BadFileError(f"its date, {as_of}, is in the future")
    loaded = Loaded(as_of)
    details = _details(file, loaded, facts)
    async with stored.replacing(db) as replacement:
        if replacement.replaces and downloaded:
            raise _LoadedMeanwhile
        if replacement.replaces and replacement.replaces > as_of:
            raise UserError(f"The permits file in use is newer ({replacement.replaces}).")
        while batch := await asyncio.to_thread(lambda: list(islice(details, _BATCH))):
            await replacement.add(batch)
        if len(loaded.faults) > (loaded.codes * _MOST_FAULTS_DOWNLOADED if downloaded else 0):
            raise BadFileError(loaded.faults[0])
        if not loaded.with_rows:
            raise BadFileError("none of its entries has a scope with rows")
        row = stored.FileRow(as_of, source, loaded.with_rows, loaded.issuing_days())
        await replacement.finish(row)
    return loaded


def _details(file: BinaryIO, loaded: Loaded, facts: Facts) -> Iterator[tuple[str, str]]:
    for entry in read_entries(file):
        if isinstance(entry, str):
            loaded.faults.append(entry)
        else:
            loaded.count(entry, facts)
            yield entry.code, entry.model_dump_json(exclude_defaults=True)
