"""Decides a proposal. This is the only code that changes clients, precedents or notes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, select, text, update
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from db.catalogue import mark_changed
from db.engine import Database
from db.proposals import COLUMNS, Proposal, State
from db.schema.clients import proposals

_WRITE_LOCK = 0x4B424C4A


@dataclass(frozen=True)
class ClientWrite:
    id: int | None
    base_version: int
    """The version that was previewed; 0 for a new client."""
    name: str
    name_key: str
    nib: str | None
    archived: bool
    record: Any
    holdings: Sequence[str]


@dataclass(frozen=True)
class Writes:
    clients: Sequence[ClientWrite] = ()
    add_precedents: Sequence[Any] = ()
    withdraw_precedents: Sequence[Any] = ()
    add_notes: Sequence[Any] = ()
    withdraw_notes: Sequence[Any] = ()
    is_batch: bool = False
    """Clients that are no longer as they were previewed are passed over."""


class _StaleError(Exception):
    pass


_WRITE_CLIENTS = text("""
    WITH planned AS (
        SELECT * FROM jsonb_to_recordset(:rows) AS p(id bigint, base_version int, name text,
            name_key text, nib text, archived boolean, record jsonb, holdings text[])),
    created AS (
        INSERT INTO clients (name, name_key, version, archived, record, holdings)
        SELECT name, name_key, 1, archived, record, holdings FROM planned WHERE id IS NULL
        ON CONFLICT DO NOTHING
        RETURNING id, version, record),
    changed AS (
        UPDATE clients c
        SET name = p.name, name_key = p.name_key, version = c.version + 1, archived = p.archived,
            record = p.record, holdings = p.holdings, changed_at = now()
        FROM planned p WHERE c.id = p.id AND c.version = p.base_version
            AND NOT EXISTS (SELECT FROM clients o WHERE o.name_key = p.name_key AND o.id <> p.id)
            AND NOT EXISTS (
                SELECT FROM clients o WHERE o.record ->> 'nib' = p.nib AND o.id <> p.id)
        RETURNING c.id, c.version, c.record)
    INSERT INTO client_history (client_id, version, record, proposal_id)
    SELECT id, version, record, :proposal FROM (TABLE created UNION ALL TABLE changed) AS written
""").bindparams(bindparam("rows", type_=JSONB))

_ADD_PRECEDENTS = text("""
    INSERT INTO precedents (description, code, added_by)
    SELECT description, code, :proposal
    FROM jsonb_to_recordset(:rows) AS p(description text, code text)
""").bindparams(bindparam("rows", type_=JSONB))

_WITHDRAW_PRECEDENTS = text("""
    UPDATE precedents SET withdrawn_by = :proposal
    FROM jsonb_to_recordset(:rows) AS p(description text, code text)
    WHERE withdrawn_by IS NULL
      AND precedents.description = p.description AND precedents.code = p.code
""").bindparams(bindparam("rows", type_=JSONB))

_ADD_NOTES = text("""
    INSERT INTO notes (question, answer, author, written_on, added_by)
    SELECT p.*, :proposal
    FROM jsonb_to_recordset(:rows) AS p(question text, answer text, author text, written_on date)
""").bindparams(bindparam("rows", type_=JSONB))

_WITHDRAW_NOTES = text("""
    UPDATE notes SET withdrawn_by = :proposal
    FROM jsonb_to_recordset(:rows) AS p(question text, answer text)
    WHERE withdrawn_by IS NULL AND notes.question = p.question AND notes.answer = p.answer
""").bindparams(bindparam("rows", type_=JSONB))


async def decide(
    db: Database, proposal_id: str, writes: Writes | None, user_id: str, turn_id: int
) -> Proposal:
    """Applies the writes, or with None cancels, unless it is decided, expired or stale already.

    Returns the proposal as it then stands.
    """
    this = proposals.c.id == proposal_id
    async with db.transaction() as connection:
        # Decisions are rare and short. One lock for all rules out double writes and deadlocks.
        await connection.execute(select(func.pg_advisory_xact_lock(_WRITE_LOCK)))
        proposal = Proposal(*(await connection.execute(select(*COLUMNS).where(this))).one())
        if proposal.state != "open":
            return proposal
        state: State
        if writes is None:
            state = "cancelled"
        elif proposal.expired:
            state = "expired"
        else:
            state = "confirmed" if await _apply(connection, proposal_id, writes) else "stale"
        decided = await connection.execute(
            update(proposals)
            .where(this)
            .values(state=state, decided_by=user_id, decided_at=func.now(), decided_in_turn=turn_id)
            .returning(*COLUMNS)
        )
        return Proposal(*decided.one())


async def _apply(connection: AsyncConnection, proposal_id: str, writes: Writes) -> bool:
    """False, with nothing written, when a row is no longer as previewed; in a batch, every row."""
    batches = (
        (_WRITE_CLIENTS, writes.clients),
        (_ADD_PRECEDENTS, writes.add_precedents),
        (_WITHDRAW_PRECEDENTS, writes.withdraw_precedents),
        (_WITHDRAW_NOTES, writes.withdraw_notes),
        (_ADD_NOTES, writes.add_notes),
    )
    try:
        async with connection.begin_nested():
            for statement, rows in batches:
                if rows:
                    parameters = {"rows": rows, "proposal": proposal_id}
                    written = (await connection.execute(statement, parameters)).rowcount
                    if written < (1 if writes.is_batch else len(rows)):
                        raise _StaleError
    except (_StaleError, IntegrityError):
        return False
    if writes.add_precedents or writes.withdraw_precedents:
        await mark_changed(connection, "precedents")
    if writes.add_notes or writes.withdraw_notes:
        await mark_changed(connection, "notes")
    return True
