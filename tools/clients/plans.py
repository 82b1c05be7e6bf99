"""Turns requested changes into a plan: exactly what Confirm will write, and nothing yet written."""

import asyncio
from collections.abc import Sequence

from db import clients as stored
from tools.base.language import Language, UserError
from tools.clients import lookup
from tools.clients.changes import Change, changed
from tools.clients.lookup import Saved
from tools.clients.records import Client, Stored
from tools.kbli.company import Company, GivenCode
from tools.menu.tool import Context
from tools.reading.names import name_key
from tools.reference.knowledge import Knowledge
from tools.rules.audit import audit


class ClientStep(Stored):
    id: int | None
    base_version: int
    before: Client | None
    after: Client


class PrecedentStep(Stored):
    description: str
    code: str


class Plan(Stored):
    changes: Sequence[Change] = ()
    """What was asked for, kept so that it can be previewed again."""
    clients: Sequence[ClientStep] = ()
    add_precedents: Sequence[PrecedentStep] = ()
    withdraw_precedents: Sequence[PrecedentStep] = ()
    remarks: Sequence[str] = ()
    near_names: Sequence[str] = ()


async def plan_change(change: Change, context: Context) -> Plan:
    db = context.db
    saved = await lookup.by_name(db, change.client)
    creates = change.action == "edit" and not change.remove and change.new_name is None
    if saved is None and not creates:
        raise await lookup.no_such_client(db, change.client)
    step = await _step(saved, change, context)
    if step.after == step.before:
        raise UserError(
            f"That would change nothing for {step.after.name}.",
            f"Itu tidak mengubah apa pun untuk {step.after.name}.",
        )
    namesake = await lookup.by_name(db, step.after.name)
    if namesake and namesake.id != step.id:
        raise UserError(
            f"Another client is already named {namesake.client.name}.",
            f"Sudah ada klien lain bernama {namesake.client.name}.",
        )
    return Plan(
        changes=[change],
        clients=[step],
        remarks=_edition_remarks(change, step, context),
        near_names=[] if saved else await lookup.near_names(db, change.client),
    )


async def plan_changes(changes: Sequence[Change], context: Context) -> Plan:
    """Many clients at once. One that cannot be saved is left out, with the reason."""
    if len(changes) == 1:
        return await plan_change(changes[0], context)
    saved = await lookup.by_names(context.db, (change.client for change in changes))
    steps: dict[str, ClientStep] = {}
    remarks = []
    for change in changes:
        # Thousands of clients must not hold up other people's turns.
        await asyncio.sleep(0)
        key = name_key(change.client)
        try:
            step = await _step(saved.get(key), change, context)
        except UserError as error:
            remarks.append(f"{change.client}: {error.line(context.say)}")
            continue
        if key in steps:
            after = changed(steps[key].after, change, context.knowledge)
            step = step.model_copy(update={"after": after})
        if step.after != step.before:
            steps[key] = step
    if not steps:
        raise UserError(
            " ".join(["That would change nothing.", *remarks[:3]]),
            " ".join(["Itu tidak mengubah apa pun.", *remarks[:3]]),
        )
    return Plan(changes=changes, clients=list(steps.values()), remarks=remarks)


async def _step(saved: Saved | None, change: Change, context: Context) -> ClientStep:
    if saved is None:
        after = changed(None, change, context.knowledge)
        return ClientStep(id=None, base_version=0, before=None, after=after)
    if change.action == "undo":
        versions = await stored.history(context.db, saved.id, limit=2)
        # Nothing is deleted: undoing a client's creation empties and archives it.
        blank = Client(name=saved.client.name, archived=True)
        after = Client.model_validate(versions[1].record) if len(versions) > 1 else blank
    else:
        after = changed(saved.client, change, context.knowledge)
    return ClientStep(id=saved.id, base_version=saved.version, before=saved.client, after=after)


def _edition_remarks(change: Change, step: ClientStep, context: Context) -> list[str]:
    """Once saved, a code's edition is a fact. Any guess about it must show in the preview."""
    held = {each.code for each in step.before.codes} if step.before else set()
    new = tuple(GivenCode(a.code, edition=a.edition) for a in change.add if a.code not in held)
    in_doubt = any(context.knowledge.catalogue.changed_meaning(given.code) for given in new)
    if change.action != "edit" or not (in_doubt or "2020" in step.after.holdings):
        return []
    return edition_guesses(new, context.knowledge, context.say)


def edition_guesses(codes: Sequence[GivenCode], knowledge: Knowledge, say: Language) -> list[str]:
    findings = audit(Company(tuple(codes)), knowledge, say).findings
    guesses = ("reused_number", "narrowed", "edition_inferred")
    return [finding.message for finding in findings if finding.kind in guesses]
