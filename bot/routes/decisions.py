"""The buttons under a preview. This is the only caller of `db.writes`."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, TypeVar

from bot.base.actions.clients import (
    AboutProposal,
    Cancel,
    Confirm,
    PreviewAgain,
    SaveAsSeveral,
    Undo,
    UseInstead,
)
from bot.base.reply import Message, Reply
from bot.base.request import TERMINAL
from bot.routes.apart import Predrawn, apart
from bot.routes.asked import Asked, Handled
from bot.routes.buttons import on_click, privately
from bot.views.page import Page
from bot.views.render import draw
from db import clients, proposals, writes
from db.proposals import Proposal
from tools.base.language import Language
from tools.base.remarks import Problem, Remark
from tools.clients import notes
from tools.clients.changes import Change
from tools.clients.entities import plan_as_several
from tools.clients.plans import Plan, for_client, plan_changes
from tools.clients.precedents import plan_remember, plan_withdraw_steps
from tools.menu.propose_change import Preview, propose
from tools.menu.tool import Result
from tools.menu.turn_input import TurnInput
from tools.reading.names import name_key

T = TypeVar("T")


@on_click.register
async def _decide(action: Confirm | Cancel, turn: Asked) -> Reply:
    try:
        stored = await load_proposal(action, turn)
    except Problem as problem:
        return privately(problem.remark, turn.language)
    turn = replace(turn, language=Language(stored.language))
    confirms = isinstance(action, Confirm)
    if refusal := _refusal(stored, confirms, turn):
        return privately(refusal, turn.language)
    assert turn.request.click
    reply = await _with_plan(turn, stored, _decided, confirms, turn.request.click.message_ts)
    assert isinstance(reply, Reply)
    return reply


async def _decided(turn: TurnInput, stored: Proposal, confirms: bool, message_ts: str) -> Reply:
    plan = await _plan(stored, turn)
    wanted = _writes(plan) if confirms else None
    proposal = await writes.decide(turn.db, stored.id, wanted, turn.user_id, turn.id)
    # A turn that is run again after a crash finds its own decision, and still owes the update.
    if proposal.decided_in_turn != turn.id:
        decided = proposal.state in ("confirmed", "cancelled")
        kind = f"decisions.already_{proposal.state}" if decided else "decisions.out_of_date"
        return privately(Remark(kind), turn.language)
    preview = await asyncio.to_thread(Preview.of, proposal, plan, turn.knowledge)
    if plan.is_batch and proposal.state == "confirmed":
        written = {row.name_then for row in await clients.written_by(turn.db, proposal.id)}
        names = (step.after.name for step in plan.clients)
        preview = replace(preview, moved_on=set(names) - written)
    blocks = draw(preview, Page(turn.knowledge, turn.language, turn.id)).blocks
    update = Message(blocks=list(blocks), mode="update", update_ts=message_ts)
    return Reply(messages=[update], confidential=True)


@on_click.register
async def _preview_anew(
    action: PreviewAgain | UseInstead | SaveAsSeveral | Undo, turn: Asked
) -> Handled:
    stored = await load_proposal(action, turn)
    turn = replace(turn, language=Language(stored.language))
    preview = await _with_plan(turn, stored, _anew, action)
    return Handled([preview], "write", "button", language=turn.language)


async def _anew(turn: TurnInput, stored: Proposal, action: AboutProposal) -> Result:
    db, knowledge, plan = turn.db, turn.knowledge, await _plan(stored, turn)
    changes = plan.changes
    if isinstance(action, UseInstead):
        changes = [await for_client(change, action.client, db) for change in changes[:1]]
    elif isinstance(action, SaveAsSeveral):
        return await propose(await plan_as_several(plan, db, knowledge), turn)
    elif isinstance(action, Undo):
        changes = [
            Change(client=row.name_now, action="undo", undoes=row.version)
            for row in await clients.written_by(db, stored.id)
        ]
        plan = Plan(
            add_precedents=plan.withdraw_precedents,
            withdraw_precedents=plan.add_precedents,
            add_notes=plan.withdraw_notes,
            withdraw_notes=plan.add_notes,
        )
    if changes:
        plan = await plan_changes(changes, db, knowledge)
    elif plan.add_notes or plan.withdraw_notes:
        plan = await notes.plan_again(db, plan.add_notes, plan.withdraw_notes)
    elif plan.add_precedents:
        plan = plan_remember(plan.add_precedents, knowledge)
    else:
        plan = plan_withdraw_steps(plan.withdraw_precedents, knowledge)
    return await propose(plan, turn)


async def load_proposal(action: AboutProposal, turn: Asked) -> Proposal:
    found = await proposals.get(turn.db, action.proposal_id)
    if found is None or not _is_here(found, turn):
        raise Problem("decisions.unknown")
    if found.subject is None:
        raise Problem("decisions.erased")
    return found


async def _with_plan(
    turn: Asked, stored: Proposal, work: Callable[..., Awaitable[T]], *arguments: Any
) -> T | Predrawn:
    if stored.is_large:
        return await apart(turn, work, stored, *arguments)
    return await work(turn, stored, *arguments)


async def _plan(stored: Proposal, turn: TurnInput) -> Plan:
    return Plan.model_validate_json(await proposals.plan_of(turn.db, stored))


def _is_here(proposal: Proposal, turn: Asked) -> bool:
    """Where a guest could have read it, the preview went to its requester directly."""
    sent_directly = turn.channel.startswith("D") and turn.user_id == proposal.requester
    return proposal.channel == turn.channel or sent_directly


def _refusal(proposal: Proposal, confirms: bool, turn: Asked) -> Remark | None:
    settings, is_requester = turn.settings, turn.user_id == proposal.requester
    # At the terminal there is no second person, and whoever sits there holds the database anyway.
    if confirms and settings.kbli_require_second_person and turn.channel != TERMINAL:
        if is_requester:
            return Remark("decisions.second_person")
        if not settings.kbli_approvers:
            return None
    allowed = is_requester or turn.user_id in settings.kbli_approvers
    return None if allowed else Remark("decisions.not_yours")


def _writes(plan: Plan) -> writes.Writes:
    rows = [
        writes.ClientWrite(
            step.id,
            step.base_version,
            step.after.name,
            name_key(step.after.name),
            step.after.nib,
            step.after.archived,
            step.after,
            step.after.holdings,
        )
        for step in plan.clients
    ]
    return writes.Writes(
        rows,
        plan.add_precedents,
        plan.withdraw_precedents,
        plan.add_notes,
        plan.withdraw_notes,
        plan.is_batch,
    )
