"""A list that no one company may hold, saved as several clients."""

import asyncio

from db.engine import Database
from tools.base.remarks import Problem
from tools.clients import lookup
from tools.clients.changes import Change
from tools.clients.plans import Plan, plan_changes
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.combination import likeliest, split_into_entities


async def plan_as_several(plan: Plan, db: Database, knowledge: Knowledge) -> Plan:
    """Saved together or not at all."""
    checked = await asyncio.to_thread(audit, plan.clients[0].after.as_company(), knowledge)
    if not (changes := await asyncio.to_thread(as_several_clients, plan, checked, knowledge)):
        raise Problem("decisions.out_of_date")
    if taken := await lookup.by_names(db, (change.client for change in changes[1:])):
        raise Problem("clients.name_taken", name=next(iter(taken.values())).client.name)
    return (await plan_changes(changes, db, knowledge)).model_copy(update={"is_batch": False})


def as_several_clients(plan: Plan, checked: Audit, knowledge: Knowledge) -> list[Change]:
    """Empty if that would not help. Only new codes move: what a client holds already stays."""
    if checked.companies < 2 or len(plan.changes) != 1 or plan.changes[0].action != "edit":
        return []
    (change,), (step,) = plan.changes, plan.clients
    held = {each.code for each in step.before.codes} if step.before else set()
    planned = {x.code: likeliest(x, knowledge.facts) for x in checked.lines if x.options}
    entities = map(set, split_into_entities(list(planned.values()), knowledge.facts))
    groups = [{code for code, entry in planned.items() if entry in group} for group in entities]
    _, *others = sorted(groups, key=lambda codes: -len(codes & held))
    leaving = [codes - held for codes in others]
    moved = [add for codes in leaving if (add := [a for a in change.add if a.code in codes])]
    rest = [each for each in change.add if not any(each.code in codes for codes in leaving)]
    # Each runs only part of the business described, and a new company has no papers yet.
    first = change.model_copy(update={"add": rest, "business": None})
    unlicensed = dict.fromkeys(("state", "seen", "scope", "licence_status"))
    new = [
        Change.with_profile(
            step.after.profile,
            client=f"{step.after.name} ({number})",
            add=[each.model_copy(update=unlicensed) for each in add],
        ).model_copy(update={"business": None})
        for number, add in enumerate(moved, start=2)
    ]
    return [first, *new] if new else []
