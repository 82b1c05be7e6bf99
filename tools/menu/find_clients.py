"""Saved lists and their history: by name, or by finding, place, ownership, code and edition."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import Field

from db import clients as stored
from tools.base.progress import counted
from tools.base.remarks import Problem, Remark
from tools.base.text import listed
from tools.clients import lookup
from tools.clients.lookup import Saved
from tools.clients.queries import Match, Sieve
from tools.clients.records import Client, holding_key
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import GivenCode
from tools.menu.audit_codes import Audited
from tools.menu.tool import Arguments, Result, Tool
from tools.menu.turn_input import CallError, TurnInput
from tools.reading.places import places_in
from tools.reading.register import ClientQuery, Concern
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.findings import titled

NAMES_SHOWN = 25
_JUDGED_IN_THE_SERVER = 100
_EVERYONE = 2**31
_VERSIONS_SHOWN = 15


class FindArguments(Arguments):
    name: str = ""
    history: bool = False
    code: str = ""
    edition: Edition | None = Field(default=None, description="Alone: who is on this edition")
    finding: Concern | None = None
    place: str = ""
    foreign_owned: bool | None = None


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
    matches: Sequence[Match]
    unsure: Sequence[Match]


@dataclass(frozen=True)
class ClientList(Result):
    confidential = True

    query: ClientQuery
    groups: Sequence[Holders]
    asked_about: Sequence[Entry] = ()

    def entries(self) -> Sequence[Entry]:
        return self.asked_about

    def recap(self) -> dict[str, Any]:
        groups = [
            {
                "group": group.heading,
                "total": len(group.matches),
                "names": [each.client.name for each in group.matches[:NAMES_SHOWN]],
                "more_that_may_match_but_lack_facts": len(group.unsure),
            }
            for group in self.groups
        ]
        return {"clients": groups}


@dataclass(frozen=True)
class _Group:
    heading: Remark
    holdings: Sequence[str]
    entry: Entry | None = None
    is_aside: bool = False
    """Nobody asked for it, so it is left out when empty."""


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


async def find_clients(query: ClientQuery, turn: TurnInput) -> Result:
    totals = [(await stored.holding(turn.db, g.holdings, 1))[0] for g in _groups(query, turn)]
    if sum(totals) <= _JUDGED_IN_THE_SERVER:
        return await _client_list(turn, query)
    found: Result = await turn.apart(_client_list, query)
    return found


async def _client_list(turn: TurnInput, query: ClientQuery) -> ClientList:
    groups, found = _groups(query, turn), []
    for group in groups:
        _, rows = await stored.holding(turn.db, group.holdings, _EVERYONE)
        holders = await asyncio.to_thread(_holders, group.heading, rows, query, turn.knowledge)
        if holders.matches or holders.unsure or not group.is_aside:
            found.append(holders)
    return ClientList(query, found, [group.entry for group in groups if group.entry])


def _holders(
    heading: Remark, rows: Sequence[stored.ClientRow], query: ClientQuery, knowledge: Knowledge
) -> Holders:
    clients = (Saved.from_row(row).client for row in counted(rows))
    found = list(filter(None, map(Sieve(query, knowledge).match, clients)))
    return Holders(heading, [m for m in found if m.is_sure], [m for m in found if not m.is_sure])


def _groups(query: ClientQuery, turn: TurnInput) -> list[_Group]:
    if query.codes:
        return [
            group
            for given in query.codes
            for group in _meanings(given.code, given.edition or query.edition, turn.knowledge)
        ]
    if query.edition:
        return [_Group(Remark("clients.on_edition", edition=query.edition), [str(query.edition)])]
    return [_Group(Remark("clients.all"), [])]


def _meanings(code: str, edition: Edition | None, knowledge: Knowledge) -> Iterator[_Group]:
    """Each meaning of the number apart, with who holds its counterparts in the other edition."""
    catalogue, named = knowledge.catalogue, knowledge.require(code, edition)
    if not named.is_leaf:
        raise Problem("general.not_five_digits", code=code)
    editions: tuple[Edition, ...] = (edition,) if edition else (2025, 2020)
    meanings = [entry for each in editions if (entry := catalogue.get(code, each))] or [named]
    for entry in meanings:
        heading = Remark("general.verbatim", text=f"{titled(entry)} (KBLI {entry.edition})")
        yield _Group(heading, [holding_key(code, entry.edition)], entry)
        is_new = entry.edition == 2025
        linked = catalogue.predecessors(code) if is_new else catalogue.heirs(code, entry.edition)
        if counterparts := [other for other in linked if other not in meanings]:
            codes = listed((other.code for other in counterparts), 4)
            heading = Remark("clients.counterparts", edition=counterparts[0].edition, codes=codes)
            keys = [holding_key(other.code, other.edition) for other in counterparts]
            yield _Group(heading, keys, is_aside=True)
    if not edition and named.edition != 2017 and catalogue.get(code, 2017):
        heading = Remark("general.verbatim", text=f"{code} (KBLI 2017)")
        yield _Group(heading, [holding_key(code, 2017)], is_aside=True)


async def _run(arguments: FindArguments, turn: TurnInput) -> Result:
    if arguments.name:
        return await (client_history if arguments.history else client_card)(arguments.name, turn)
    places = places_in(arguments.place)
    if arguments.place and not places:
        raise CallError("That place is not known. Give a province, regency or town.")
    codes = (GivenCode(arguments.code),) if arguments.code else ()
    query = ClientQuery(
        arguments.finding, places, arguments.foreign_owned, codes, arguments.edition
    )
    return await find_clients(query, turn)


FIND_CLIENTS = Tool(
    "find_clients",
    "Saved clients: one by name, with findings or history, or all that meet the filters. "
    "It is shown with your answer.",
    FindArguments,
    _run,
    shown=True,
    kind="clients",
)
