"""Turns requested changes into a plan: exactly what Confirm will write, and nothing yet written."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from pydantic import Field

from db import clients as stored
from db.engine import Database
from tools.base.progress import counted
from tools.base.remarks import Problem, Remark
from tools.base.stored import Stored
from tools.base.text import shorten
from tools.clients import lookup
from tools.clients.changes import PROFILE_FIELDS, Change, changed
from tools.clients.conversions import Conversion, Heirs, old_line
from tools.clients.lookup import Saved
from tools.clients.records import Client
from tools.kbli.company import Company, GivenCode
from tools.reading.names import name_key
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.deed import DeedAdvice, deed_advice
from tools.rules.findings import Finding

_SHOWN_IN_FULL = 4


class NoChangeError(Problem):
    """Everything that was asked for is so already."""


class ClientStep(Stored):
    id: int | None
    base_version: int
    before: Client | None
    after: Client
    heirs: Heirs = Field(default_factory=dict)
    """What each converted code became."""

    @staticmethod
    def of(saved: Saved, after: Client, done: Iterable[Conversion] = ()) -> "ClientStep":
        heirs = {x.line.code: [heir.code for heir in x.heirs] for x in done if x.heirs}
        return ClientStep(
            id=saved.id, base_version=saved.version, before=saved.client, after=after, heirs=heirs
        )


class PrecedentStep(Stored):
    description: str
    code: str


class NoteStep(Stored):
    question: str
    answer: str
    author: str
    written_on: date


class Plan(Stored):
    # Lists, as pydantic copies a long `Sequence` into dictionaries on its way to JSON.
    changes: list[Change] = Field(default_factory=list)
    """What was asked for, kept so that it can be previewed again."""
    clients: list[ClientStep] = Field(default_factory=list)
    add_precedents: Sequence[PrecedentStep] = ()
    withdraw_precedents: Sequence[PrecedentStep] = ()
    add_notes: Sequence[NoteStep] = ()
    withdraw_notes: Sequence[NoteStep] = ()
    remarks: Sequence[Remark] = ()
    guessed: Sequence[GivenCode] = ()
    """Once saved, a code's edition is a fact, so the preview shows any guess about these."""
    near_names: Sequence[str] = ()
    is_batch: bool = False
    """A client that changes before Confirm is left out, where otherwise nothing would be saved."""

    @property
    def is_bulk(self) -> bool:
        """Too many for each client's verdict to be shown."""
        return len(self.clients) > (1 if self.is_batch else _SHOWN_IN_FULL)

    @property
    def only_converts(self) -> bool:
        return self.is_batch and all(change.action == "migrate" for change in self.changes)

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
    earlier = await _earlier(db, [saved] if change.action == "undo" else [])
    step = _step(saved, change, earlier, knowledge)
    if step.after == step.before:
        raise NoChangeError("clients.no_change", name=step.after.name)
    namesake = await lookup.by_name(db, step.after.name)
    if namesake and namesake.id != step.id:
        raise Problem("clients.name_taken", name=namesake.client.name)
    for holder in await lookup.by_nibs(db, [step.after.nib]):
        if holder.id != step.id:
            raise Problem("clients.nib_taken", name=holder.client.name, nib=step.after.nib or "")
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
    undone = [saved.get(name_key(each.client)) for each in changes if each.action == "undo"]
    earlier = await _earlier(db, undone)
    steps: dict[str, ClientStep] = {}
    remarks = []
    for change in counted(changes):
        key = name_key(change.client)
        try:
            if key in steps:
                after, _ = changed(steps[key].after, change, knowledge)
                step = steps[key].model_copy(update={"after": after})
            else:
                step = _step(saved.get(key), change, earlier, knowledge)
        except Problem as problem:
            remarks.append(left_out(change.client, problem.remark))
            continue
        if step.after != step.before:
            steps[key] = step
    if remarks and not steps:
        raise Problem("clients.no_change_for_any", why=remarks[0])
    if not steps:
        raise NoChangeError("clients.no_change_for_any", why="")
    return Plan(changes=list(changes), clients=list(steps.values()), remarks=remarks, is_batch=True)


def left_out(name: str, why: Remark) -> Remark:
    return Remark("clients.left_out", name=shorten(name, 130), why=why)


async def _earlier(db: Database, clients: Iterable[Saved | None]) -> dict[int, str]:
    ids = [saved.id for saved in clients if saved]
    return await stored.previous_records(db, ids) if ids else {}


def _step(
    saved: Saved | None, change: Change, earlier: Mapping[int, str], knowledge: Knowledge
) -> ClientStep:
    if saved is None:
        if change.action != "edit":
            raise Problem("clients.unknown", name=change.client)
        after, _ = changed(None, change, knowledge)
        return ClientStep(id=None, base_version=0, before=None, after=after)
    if change.action != "undo":
        return ClientStep.of(saved, *changed(saved.client, change, knowledge))
    # Undo goes back one version, so from an older message it would undo someone else's change.
    if change.undoes not in (None, saved.version):
        raise Problem("clients.changed_since", name=saved.client.name)
    if saved.id in earlier:
        return ClientStep.of(saved, Client.model_validate_json(earlier[saved.id]))
    # Nothing is deleted: undoing a client's creation empties and archives it.
    return ClientStep.of(saved, Client(name=saved.client.name, archived=True))


def _guessed(change: Change, step: ClientStep, knowledge: Knowledge) -> list[GivenCode]:
    held = {each.code for each in step.before.codes} if step.before else set()
    new = [GivenCode(a.code, edition=a.edition) for a in change.add if a.code not in held]
    in_doubt = any(knowledge.catalogue.changed_meaning(given.code) for given in new)
    return (
        new
        if change.action == "edit"
        and (in_doubt or any(each.edition != 2025 for each in step.after.codes))
        else []
    )


def deeds_for(plan: Plan, audits: Iterable[Audit], knowledge: Knowledge) -> dict[str, DeedAdvice]:
    """By name, for each client with codes converted, together with those left undecided."""
    findings = {each.name: each.findings for each in audits}
    return {
        step.after.name: advice
        for step in plan.clients
        if (advice := _deed(step, findings.get(step.after.name, ()), knowledge))
    }


def _deed(step: ClientStep, findings: Sequence[Finding], knowledge: Knowledge) -> DeedAdvice | None:
    if not (step.before and step.heirs):
        return None
    lines = [old_line(held, knowledge) for held in step.before.codes if held.edition != 2025]
    accounted = {held.code for held in step.before.codes}.union(*step.heirs.values())
    added = [held.code for held in step.after.codes if held.code not in accounted]
    return deed_advice(lines, step.heirs, added, findings)


def edition_guesses(plan: Plan, knowledge: Knowledge) -> list[Finding]:
    findings = audit(Company(tuple(plan.guessed)), knowledge).findings if plan.guessed else ()
    return [f for f in findings if f.kind in ("reused_number", "narrowed", "edition_inferred")]


async def for_client(change: Change, name: str, db: Database) -> Change:
    """A shown list, for this client. What the client's profile already says is kept."""
    saved = await lookup.by_name(db, name)
    known = saved.client.model_dump(include=PROFILE_FIELDS, exclude_none=True) if saved else {}
    if saved and change.nib and saved.client.nib not in (None, change.nib):
        raise Problem("clients.other_nib", name=saved.client.name, nib=change.nib)
    if known.get("foreign_owned") is False:
        known["foreign_share"] = None
    return change.model_copy(update={"client": name} | dict.fromkeys(known))
