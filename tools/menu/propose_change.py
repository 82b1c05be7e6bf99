"""Stores a plan as a proposal and previews it. Only a person's click can apply it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from db import proposals
from db.proposals import Proposal
from tools.clients.changes import Action, Change
from tools.clients.plans import Plan, edition_guesses, plan_change
from tools.clients.precedents import plan_precedent, plan_withdraw
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import Role, State
from tools.menu.tool import Arguments, ProfileArguments, Result, Tool
from tools.menu.turn_input import CallError, TurnInput
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.findings import Finding


class PrecedentArguments(Arguments):
    description: str
    code: str = ""
    withdraw: bool = False


class CodeArguments(Arguments):
    code: str
    edition: Edition | None = None
    role: Role | None = None
    state: State | None = None
    note: str | None = None


class ProposeArguments(ProfileArguments):
    client: str = ""
    action: Action = "edit"
    add: list[CodeArguments] = Field(
        default=[], description="Codes to add or update; for migrate, the chosen heirs of splits"
    )
    remove: list[str] = Field(default=[])
    new_name: str | None = None
    precedent: PrecedentArguments | None = Field(
        default=None, description="Instead of a client: remember that a description is a code"
    )

    def prose(self) -> str:
        described = self.precedent.description if self.precedent else ""
        return "\n".join([super().prose(), described, *(each.note or "" for each in self.add)])


@dataclass(frozen=True)
class Preview(Result):
    confidential = True

    proposal: Proposal
    plan: Plan
    audit: Audit | None
    """Of the resulting list, when the plan is for one client."""
    guesses: Sequence[Finding]

    @staticmethod
    def of(proposal: Proposal, plan: Plan, knowledge: Knowledge) -> "Preview":
        alone = plan.clients[0].after if len(plan.clients) == 1 else None
        checked = audit(alone.as_company(), knowledge) if alone else None
        return Preview(proposal, plan, checked, edition_guesses(plan, knowledge))

    def proposal_id(self) -> str:
        return self.proposal.id

    def entries(self) -> Sequence[Entry]:
        return [line.entry for line in self.audit.lines if line.entry] if self.audit else []

    def recap(self) -> dict[str, Any]:
        return {"previewed_change_to": self.plan.subject, **super().recap()}


async def propose(plan: Plan, turn: TurnInput) -> Preview:
    proposal = await proposals.add(
        turn.db,
        turn.proposal_lifetime,
        turn_id=turn.id,
        requester=turn.user_id,
        channel=turn.channel,
        thread=turn.thread,
        language=turn.language,
        subject=plan.subject,
        plan=plan,
    )
    return await asyncio.to_thread(Preview.of, proposal, plan, turn.knowledge)


async def _run(arguments: ProposeArguments, turn: TurnInput) -> Preview:
    knowledge, wanted = turn.knowledge, arguments.precedent
    if wanted and arguments.client:
        raise CallError("Give a client or a precedent, not both.")
    if wanted and wanted.withdraw:
        plan = plan_withdraw([wanted.description], knowledge)
    elif wanted:
        turn.require_known([wanted.code])
        edition = turn.as_given(wanted.code, None).edition
        plan = plan_precedent(wanted.description, wanted.code, edition, knowledge)
    else:
        turn.require_known(each.code for each in arguments.add)
        add = [
            each.model_dump() | {"edition": turn.as_given(each.code, each.edition).edition}
            for each in arguments.add
        ]
        change = Change.model_validate(arguments.model_dump() | {"add": add})
        plan = await plan_change(change, turn.db, knowledge)
    return await propose(plan, turn)


PROPOSE_CHANGE = Tool(
    "propose_change",
    "Final reply that previews a change to a client (edit creates one if needed) or to a "
    "precedent. Set only what the user asked to change. Only their button click saves it.",
    ProposeArguments,
    _run,
    ends_turn=True,
    kind="write",
)
