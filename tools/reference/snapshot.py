"""The fact tables in a form that outlives a release, and how today's differ from it."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import cache
from typing import Any

from pydantic_core import to_json

from tools.base.language import UserError
from tools.base.stored import Stored
from tools.reference.dataset import Dataset
from tools.reference.facts import Facts, TableKind, shipped

Snapshot = Mapping[TableKind, Any]
"""Each table's rows. A table that is missing did not exist, and one with None was not recorded."""


class TableChange(Stored):
    kind: TableKind
    source: str
    as_of: date
    added: int
    removed: int
    changed: int


def snapshot(facts: Facts) -> dict[TableKind, Any]:
    return {kind: table.rows for kind, table in facts.tables.items()}


@cache
def shipped_mark() -> str:
    tables = [(table.kind, table.as_of, table.rows) for table in shipped().values()]
    return hashlib.sha256(to_json(tables)).hexdigest()[:16]


def restored(earlier: Snapshot, today: Facts) -> tuple[Facts, list[TableKind]]:
    """Also the tables that cannot be read back, for which today's stand in."""
    versions = {
        kind: _version(table, earlier.get(kind, ())) for kind, table in today.tables.items()
    }
    facts = Facts(base={kind: versions[kind] or today.tables[kind] for kind in versions})
    return facts, [kind for kind in versions if versions[kind] is None]


def table_changes(before: Facts, after: Facts) -> list[TableChange]:
    return [
        TableChange(
            kind=kind,
            source=table.source,
            as_of=table.as_of,
            added=len(rows.added),
            removed=len(rows.removed),
            changed=len(rows.changed),
        )
        for kind, table in after.tables.items()
        if (rows := table.since(before.tables[kind]))
    ]


def _version(table: Dataset[Any], rows: Any) -> Dataset[Any] | None:
    if rows is None:
        return None
    # A release may have added columns.
    version = replace(table, rows=rows, optional=tuple(table.row_type.model_fields))
    try:
        version.records  # noqa: B018
    except UserError:
        return None
    return version
