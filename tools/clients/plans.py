"""Turns requested changes into a plan: exactly what Confirm will write, and nothing yet written."""

import asyncio
from collections.abc import Sequence
from datetime import date

from db import clients as stored
from db.engine import Database
from tools.base.remarks import Problem, Remark
from tools.base.stored import Stored
from tools.base.text import shorten
from tools.clients import lookup
from tools.clients.changes import PROFILE_FIELDS, Change, changed
from tools.clients.lookup import Saved
from tools.clients.records import Client
from tools.kbli.company import Company, GivenCode
from tools.reading.names import name_key
from tools.reference.knowledge import Knowledge
from tools.rules.audit import audit
from tools.rules.findings import Finding


class ClientStep(Stored):
    id: int | None
    base_version: int
    before: Client | None
    after: Client


class PrecedentStep(Stored):
    description: str
    code: str


class NoteStep(Stored):
    question: str
    answer: str
    author: str
    written_on: date


class Plan(Stored):
    changes: Sequence[Change] = ()
    """What was asked for, kept so that it can be previewed again."""
    clients: Sequence[ClientStep] = ()
    add_precedents: Sequence[PrecedentStep] = ()
    withdraw_precedents: Sequence[PrecedentStep] = ()
    add_notes: Sequence[NoteStep] = ()
    withdraw_notes: Sequence[NoteStep] = ()
    remarks: Sequence[Remark] = ()
    guessed: Sequence[GivenCode] = ()
    """Once saved, a code's edition is a fact, so the preview shows any guess about these."""
    near_names: Sequence[str] = ()

    @property
    def subject(self) -> Remark:
        if len(self.clients) == 1:
            return Remark("general.verbatim", text=self.clients[0].after.name)
        if self.clients:
            return Remark("clients.many", count=len(self.clients))
        if notes := self.add_notes or self.withdraw_notes:
            kind = "notes.one" if len(notes) == 1 else "notes.many"
            return Remark(kind, question=shorten(notes[0].question, 60), count=len(notes))
        steps = [*self.add_precedents, *self.withdraw_precedents]
        kind = "precedents.one" if len(steps) == 1 else "precedents.many"
        return Remark(kind, description=shorten(steps[0].description, 60), count=len(steps))


async def plan_change(change: Change, db: Database, knowledge: Knowledge) -> Plan:
    saved = await lookup.by_name(db, change.client)
    creates = change.action == "edit" and not change.remove and change.new_name is None
    if saved is None and not creates:
        raise await lookup.no_such_client(db, change.client)
    step = await _step(saved, change, db, knowledge)
    if step.after == step.before:
        raise Problem("clients.no_change", name=step.after.name)
    namesake = await lookup.by_name(db, step.after.name)
    if namesake and namesake.id != step.id:
        raise Problem("clients.name_taken", name=namesake.client.name)
    return Plan(
        changes=[change],
        clients=[step],
        guessed=_guessed(change, step, knowledge),
        near_names=[] if saved else await lookup.near_names(db, change.client),
    )


async def plan_changes(changes: Sequence[Change], db: Database, knowledge: Knowledge) -> Plan:
    """Many clients at once. One that cannot be saved is left out, with the reason."""
    if len(changes) == 1:
        return await plan_change(changes[0], db, knowledge)
    saved = await lookup.by_names(db, (change.client for change in changes))
    steps: dict[str, ClientStep] = {}
    remarks = []
    for change in changes:
        # Thousands of clients must not hold up other people's turns.
        await asyncio.sleep(0)
        key = name_key(change.client)
        try:
            step = await _step(saved.get(key), change, db, knowledge)
        except Problem as problem:
            remarks.append(Remark("general.about", subject=change.client, remark=problem.remark))
            continue
        if key in steps:
            after = changed(steps[key].after, change, knowledge)
            step = step.model_copy(update={"after": after})
        if step.after != step.before:
            steps[key] = step
    if not steps:
        raise Problem("clients.no_change_for_any", why=remarks[0] if remarks else "")
    return Plan(changes=changes, clients=list(steps.values()), remarks=remarks)


async def _step(
    saved: Saved | None, change: Change, db: Database, knowledge: Knowledge
) -> ClientStep:
    if saved is None:
        after = changed(None, change, knowledge)
        return ClientStep(id=None, base_version=0, before=None, after=after)
    if change.action == "undo":
        versions = await stored.history(db, saved.id, limit=2)
        # Nothing is deleted: undoing a client's creation empties and archives it.
        blank = Client(name=saved.client.name, archived=True)
        after = Client.model_validate_json(versions[1].record) if len(versions) > 1 else blank
    else:
        after = changed(saved.client, change, knowledge)
    return ClientStep(id=saved.id, base_version=saved.version, before=saved.client, after=after)


def _guessed(change: Change, step: ClientStep, knowledge: Knowledge) -> list[GivenCode]:
    held = {each.code for each in step.before.codes} if step.before else set()
    new = [GivenCode(a.code, edition=a.edition) for a in change.add if a.code not in held]
    in_doubt = any(knowledge.catalogue.changed_meaning(given.code) for given in new)
    return new if change.action == "edit" and (in_doubt or "2020" in step.after.holdings) else []


def edition_guesses(plan: Plan, knowledge: Knowledge) -> list[Finding]:
    findings = audit(Company(tuple(plan.guessed)), knowledge).findings if plan.guessed else ()
    return [f for f in findings if f.kind in ("reused_number", "narrowed", "edition_inferred")]


async def for_client(change: Change, name: str, db: Database) -> Change:
    """A shown list, for this client. What the client's profile already says is kept."""
    saved = await lookup.by_name(db, name)
    known = saved.client.model_dump(include=PROFILE_FIELDS, exclude_none=True) if saved else {}
    return change.model_copy(update={"client": name} | dict.fromkeys(known))
