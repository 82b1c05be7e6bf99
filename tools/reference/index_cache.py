"""The catalogue and its search index on disk, since building them takes seconds.

The cache is disposable: whatever is wrong with it, it is built again. Nothing here imports the
database, so that `kbli-bot search` can read it while Postgres starts.
"""

import hashlib
import os
import pickle
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tools.kbli.catalogue import Catalogue
from tools.search.engine import Precedent, Search

_NAME = "search-index.pickle"
# Indexing this many takes about 60 ms at each start, which writing the cache again saves.
_PRECEDENTS_BEHIND = 2_000


@dataclass(frozen=True)
class Indexed:
    version: str
    """Of the stored catalogue that it was built from."""
    catalogue: Catalogue
    search: Search
    precedents: int = 0
    """How many it held when it was last written. They may be out of date."""


def read_index(folder: Path) -> Indexed | None:
    with suppress(Exception), (folder / _NAME).open("rb") as file:
        key = _code_key()
        if os.fstat(file.fileno()).st_uid == os.geteuid() and file.read(len(key)) == key:
            indexed: Indexed = pickle.load(file)
            return indexed
    return None


def write_index(folder: Path, indexed: Indexed) -> None:
    draft = (folder / _NAME).with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        # Whoever can write a pickle can run code in the process that reads it.
        draft.touch(mode=0o600)
        try:
            draft.write_bytes(_code_key() + pickle.dumps(indexed, pickle.HIGHEST_PROTOCOL))
            draft.replace(folder / _NAME)
        finally:
            draft.unlink(missing_ok=True)  # Half a file would keep a full disk full.


def with_precedents(folder: Path, indexed: Indexed, in_force: Sequence[Precedent]) -> Indexed:
    indexed = replace(indexed, search=indexed.search.with_precedents(in_force))
    if abs(len(in_force) - indexed.precedents) > _PRECEDENTS_BEHIND:
        indexed = replace(indexed, precedents=len(in_force))
        write_index(folder, indexed)
    return indexed


def _code_key() -> bytes:
    """Changes with any of our code or data that builds the index."""
    files = sorted(p for p in Path(__file__).parents[1].rglob("*.*") if p.suffix != ".pyc")
    stamps = [(path.name, path.stat().st_mtime_ns, path.stat().st_size) for path in files]
    return hashlib.sha256(repr(stamps).encode()).digest()
