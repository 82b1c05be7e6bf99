"""Stores a plan as a proposal and previews it. Only a person's click can apply it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from db import proposals
from tools.base.language import Language, UserError
from tools.base.text import shorten
from tools.clients.changes import Change
from tools.clients.plans import Plan, plan_change
from tools.clients.precedents import plan_precedent, plan_withdraw
from tools.kbli.catalogue import Entry
from tools.menu.tool import Arguments, Context, Result, Tool
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit


class PrecedentArguments(Arguments):
    description: str
    code: str = ""
    withdraw: bool = False


class ProposeArguments(Change):
    precedent: PrecedentArguments | None = Field(
        default=None, description="Instead of a client: remember that a description is a code"
    )

    def prose(self) -> str:
        described = self.precedent.description if self.precedent else ""
        return "\n".join([super().prose(), described, *(each.note or "" for each in self.add)])


@dataclass(frozen=True)
class Preview(Result):
    proposal: Any
    """The stored row: id, requester, state, and who decided when."""
    plan: Plan
    audit: Audit | None
    """Of the resulting list, when the plan is for one client."""

    @staticmethod
    def of(proposal: Any, plan: Plan, knowledge: Knowledge, say: Language) -> "Preview":
        alone = plan.clients[0].after if len(plan.clients) == 1 else None
        return Preview(proposal, plan, audit(alone.as_company(), knowledge, say) if alone else None)

    def entries(self) -> Sequence[Entry]:
        return [line.entry for line in self.audit.lines if line.entry] if self.audit else []

    def recap(self) -> dict[str, Any]:
        return {"previewed_change_to": self.proposal.subject, **super().recap()}


async def propose(plan: Plan, context: Context) -> Preview:
    proposal = await proposals.add(
        context.db,
        context.proposal_lifetime,
        requester=context.user_id,
        channel=context.channel,
        thread=context.thread,
        language=context.say,
        subject=_subject(plan, context.say),
        plan=plan,
    )
    return await asyncio.to_thread(Preview.of, proposal, plan, context.knowledge, context.say)


def _subject(plan: Plan, say: Language) -> str:
    steps = [*plan.add_precedents, *plan.withdraw_precedents]
    if len(plan.clients) == 1:
        return plan.clients[0].after.name
    if plan.clients:
        return say(f"{len(plan.clients):,} clients", f"{len(plan.clients)} klien")
    if len(steps) == 1:
        return f"{say('precedent', 'preseden')} “{shorten(steps[0].description, 60)}”"
    return say(f"{len(steps):,} precedents", f"{len(steps)} preseden")


async def _run(arguments: ProposeArguments, context: Context) -> Preview:
    knowledge, wanted = context.knowledge, arguments.precedent
    if wanted and arguments.client:
        raise UserError("Give a client or a precedent, not both.")
    if wanted and wanted.withdraw:
        plan = plan_withdraw([wanted.description], knowledge)
    elif wanted:
        context.require_known([wanted.code])
        edition = context.as_given(wanted.code, None).edition
        plan = plan_precedent(wanted.description, wanted.code, edition, knowledge, context.say)
    else:
        context.require_known(each.code for each in arguments.add)
        fields = {name: getattr(arguments, name) for name in Change.model_fields}
        fields["add"] = [
            each.model_copy(update={"edition": context.as_given(each.code, each.edition).edition})
            for each in arguments.add
        ]
        plan = await plan_change(Change(**fields), context)
    return await propose(plan, context)


PROPOSE_CHANGE = Tool(
    "propose_change",
    "Final reply that previews a change to a client (edit creates one if needed) or to a "
    "precedent. Set only what the user asked to change. Only their button click saves it.",
    ProposeArguments,
    _run,
    ends_turn=True,
    kind="write",
)
