"""Stores a plan as a proposal and previews it. Only a person's click can apply it."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from db import proposals
from db.proposals import Proposal
from tools.clients.changes import Action, Change
from tools.clients.entities import as_several_clients
from tools.clients.plans import Plan, deeds_for, edition_guesses, plan_change
from tools.clients.portfolio import Migration, OpenDecision, blocked
from tools.clients.precedents import plan_precedent, plan_withdraw
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import Role, State
from tools.menu.tool import Arguments, ProfileArguments, Result, Tool
from tools.menu.turn_input import CallError, TurnInput
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.deed import DeedAdvice
from tools.rules.findings import Finding

MOST_AUDITED = 2_000
"""Clients in one preview. For more, the report is the place."""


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
    nib: str | None = None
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
    audits: Sequence[Audit]
    """Of each resulting list; of a batch, only those with a blocking finding."""
    guesses: Sequence[Finding]
    deeds: Mapping[str, DeedAdvice]
    undecided: Sequence[OpenDecision] = ()
    as_several: int = 0
    """How many clients its list could be saved as, if one company may not hold it."""
    moved_on: Collection[str] = ()
    """The clients of a confirmed batch that had changed, and were not written."""

    @staticmethod
    def of(proposal: Proposal, plan: Plan, knowledge: Knowledge) -> "Preview":
        clients = [step.after for step in plan.clients]
        if plan.is_bulk and proposal.state != "open":
            return Preview(proposal, plan, [], [], {})
        if plan.is_bulk:
            audits = blocked(clients, knowledge) if len(clients) <= MOST_AUDITED else []
        else:
            audits = [audit(client.as_company(), knowledge) for client in clients]
        guesses, deeds = edition_guesses(plan, knowledge), deeds_for(plan, audits, knowledge)
        several = as_several_clients(plan, audits[0], knowledge) if len(clients) == 1 else []
        return Preview(proposal, plan, audits, guesses, deeds, as_several=len(several))

    def proposal_id(self) -> str:
        return self.proposal.id

    def entries(self) -> Sequence[Entry]:
        shown = () if self.plan.is_bulk else self.audits
        return [line.entry for each in shown for line in each.lines if line.entry]

    def recap(self) -> dict[str, Any]:
        return {"previewed_change_to": self.plan.subject, **super().recap()}


@dataclass(frozen=True)
class NothingToConvert(Result):
    confidential = True

    migration: Migration

    def recap(self) -> dict[str, Any]:
        return {"converted": 0, "open_decisions": len(self.migration.open)}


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
        plan=plan.model_dump_json(exclude_defaults=True),
    )
    return await asyncio.to_thread(Preview.of, proposal, plan, turn.knowledge)


async def propose_migration(migration: Migration, turn: TurnInput) -> Result:
    if not migration.plan.clients:
        return NothingToConvert(migration)
    return replace(await propose(migration.plan, turn), undecided=migration.open)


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
