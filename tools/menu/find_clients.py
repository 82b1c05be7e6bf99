"""Saved lists and their history, by name, by code or by edition."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import Field

from db import clients as stored
from tools.base.remarks import Problem, Remark
from tools.base.text import listed
from tools.clients import lookup
from tools.clients.lookup import Saved
from tools.clients.records import Client, holding_key
from tools.kbli.catalogue import Edition, Entry
from tools.menu.audit_codes import Audited
from tools.menu.tool import Arguments, Result, Tool
from tools.menu.turn_input import TurnInput
from tools.rules.audit import Audit, audit
from tools.rules.findings import titled

_NAMES_SHOWN = 25
_VERSIONS_SHOWN = 15


class FindArguments(Arguments):
    name: str = ""
    history: bool = False
    code: str = ""
    edition: Edition | None = Field(default=None, description="Alone: who is on this edition")


@dataclass(frozen=True)
class ClientCard(Result):
    confidential = True

    saved: Saved
    audit: Audit

    def entries(self) -> Sequence[Entry]:
        return Audited(self.audit).entries()

    def for_model(self) -> dict[str, Any]:
        record = self.saved.client.model_dump(mode="json", exclude_defaults=True)
        return record | {"findings": Audited(self.audit).recap()["findings"]}

    def recap(self) -> dict[str, Any]:
        return {"client": self.saved.client.name, **Audited(self.audit).recap()}


@dataclass(frozen=True)
class Version:
    number: int
    before: Client | None
    after: Client
    requester: str
    decided_by: str
    decided_at: datetime
    channel: str
    thread: str


@dataclass(frozen=True)
class ClientHistory(Result):
    confidential = True

    name: str
    versions: Sequence[Version]

    def people(self) -> set[str]:
        return {who for each in self.versions for who in (each.requester, each.decided_by)}

    def recap(self) -> dict[str, Any]:
        versions = [
            {"version": v.number, "on": str(v.decided_at.date()), "codes": v.after.holdings}
            for v in self.versions
        ]
        return {"client": self.name, "history": versions}


@dataclass(frozen=True)
class Holders:
    heading: Remark
    total: int
    clients: Sequence[Client]


@dataclass(frozen=True)
class ClientList(Result):
    confidential = True

    groups: Sequence[Holders]
    asked_about: Sequence[Entry] = ()

    def entries(self) -> Sequence[Entry]:
        return self.asked_about

    def recap(self) -> dict[str, Any]:
        groups = [
            {"group": group.heading, "total": group.total, "names": [c.name for c in group.clients]}
            for group in self.groups
        ]
        return {"clients": groups}


async def client_card(name: str, turn: TurnInput) -> ClientCard:
    saved = await lookup.require(turn.db, name)
    company = saved.client.as_company()
    return ClientCard(saved, await asyncio.to_thread(audit, company, turn.knowledge))


async def client_history(name: str, turn: TurnInput) -> ClientHistory:
    saved = await lookup.require(turn.db, name)
    rows = await stored.history(turn.db, saved.id, _VERSIONS_SHOWN + 1)
    records = [Client.model_validate_json(row.record) for row in rows]
    versions = [
        Version(
            r.version, before, after, r.requester, r.decided_by, r.decided_at, r.channel, r.thread
        )
        for r, after, before in zip(rows, records, [*records[1:], None], strict=True)
    ]
    return ClientHistory(saved.client.name, versions[:_VERSIONS_SHOWN])


async def clients_on(edition: Edition | None, turn: TurnInput) -> ClientList:
    if edition is None:
        return ClientList([await _holders(Remark("clients.all"), [], turn)])
    heading = Remark("clients.on_edition", edition=edition)
    return ClientList([await _holders(heading, [str(edition)], turn)])


async def clients_holding(code: str, edition: Edition | None, turn: TurnInput) -> ClientList:
    """Each meaning of the number apart, with who holds its counterparts in the other edition."""
    catalogue = turn.knowledge.catalogue
    if not turn.knowledge.require(code, edition).is_leaf:
        raise Problem("general.not_five_digits", code=code)
    editions: tuple[Edition, ...] = (edition,) if edition else (2025, 2020)
    meanings = [entry for each in editions if (entry := catalogue.get(code, each))]
    groups = []
    for entry in meanings:
        heading = Remark("general.verbatim", text=f"{titled(entry)} (KBLI {entry.edition})")
        groups.append(await _holders(heading, [holding_key(code, entry.edition)], turn))
        linked = catalogue.predecessors(code) if entry.edition == 2025 else catalogue.heirs(code)
        if counterparts := [other for other in linked if other not in meanings]:
            codes = listed((other.code for other in counterparts), 4)
            heading = Remark("clients.counterparts", edition=counterparts[0].edition, codes=codes)
            keys = [holding_key(other.code, other.edition) for other in counterparts]
            if (related := await _holders(heading, keys, turn)).total:
                groups.append(related)
    return ClientList(groups, meanings)


async def _holders(heading: Remark, holdings: Sequence[str], turn: TurnInput) -> Holders:
    total, rows = await stored.holding(turn.db, holdings, _NAMES_SHOWN)
    return Holders(heading, total, [Saved.from_row(row).client for row in rows])


async def _run(arguments: FindArguments, turn: TurnInput) -> Result:
    if arguments.name:
        return await (client_history if arguments.history else client_card)(arguments.name, turn)
    if arguments.code:
        return await clients_holding(arguments.code, arguments.edition, turn)
    return await clients_on(arguments.edition, turn)


FIND_CLIENTS = Tool(
    "find_clients",
    "Saved clients: one by name, with findings or history, or those holding a code. "
    "It is shown with your answer.",
    FindArguments,
    _run,
    shown=True,
    kind="clients",
)
