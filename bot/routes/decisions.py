"""The buttons under a preview. This is the only caller of `db.writes`."""

import asyncio
from dataclasses import replace

from bot.base.actions.clients import AboutProposal, Cancel, Confirm, PreviewAgain, Undo, UseInstead
from bot.base.reply import Message, Reply
from bot.base.request import TERMINAL
from bot.routes.asked import Asked, Handled
from bot.routes.buttons import on_click, privately
from bot.views.render import draw
from db import clients, proposals, writes
from db.proposals import Proposal
from tools.base.language import Language
from tools.base.remarks import Problem, Remark
from tools.clients import notes
from tools.clients.changes import Change
from tools.clients.lookup import Saved
from tools.clients.plans import Plan, for_client, plan_changes
from tools.clients.precedents import plan_remember, plan_withdraw_steps
from tools.menu.propose_change import Preview, propose
from tools.reading.names import name_key


@on_click.register
async def _decide(action: Confirm | Cancel, turn: Asked) -> Reply:
    try:
        stored, plan = await _load(action, turn)
    except Problem as problem:
        return privately(problem.remark, turn.language)
    turn = replace(turn, language=Language(stored.language))
    confirms = isinstance(action, Confirm)
    if refusal := _refusal(stored, confirms, turn):
        return privately(refusal, turn.language)
    wanted = await asyncio.to_thread(_writes, plan) if confirms else None
    proposal = await writes.decide(turn.db, stored.id, wanted, turn.user_id, turn.id)
    # A turn that is run again after a crash finds its own decision, and still owes the update.
    if proposal.decided_in_turn != turn.id:
        decided = proposal.state in ("confirmed", "cancelled")
        kind = f"decisions.already_{proposal.state}" if decided else "decisions.out_of_date"
        return privately(Remark(kind), turn.language)
    assert turn.request.click
    blocks = draw(Preview.of(proposal, plan, turn.knowledge), turn.page).blocks
    update = Message(blocks=list(blocks), mode="update", update_ts=turn.request.click.message_ts)
    return Reply(messages=[update], confidential=True)


@on_click.register
async def _preview_anew(action: PreviewAgain | UseInstead | Undo, turn: Asked) -> Handled:
    stored, plan = await _load(action, turn)
    turn = replace(turn, language=Language(stored.language))
    changes = plan.changes
    if isinstance(action, UseInstead):
        changes = [await for_client(change, action.client, turn.db) for change in changes[:1]]
    elif isinstance(action, Undo):
        changes = await _undoing(stored, turn)
        plan = Plan(
            add_precedents=plan.withdraw_precedents,
            withdraw_precedents=plan.add_precedents,
            add_notes=plan.withdraw_notes,
            withdraw_notes=plan.add_notes,
        )
    if changes:
        plan = await plan_changes(changes, turn.db, turn.knowledge)
    elif plan.add_notes or plan.withdraw_notes:
        plan = await notes.plan_again(turn.db, plan.add_notes, plan.withdraw_notes)
    elif plan.add_precedents:
        plan = plan_remember(plan.add_precedents, turn.knowledge)
    else:
        plan = plan_withdraw_steps(plan.withdraw_precedents, turn.knowledge)
    return Handled([await propose(plan, turn)], "write", "button", language=turn.language)


async def _load(action: AboutProposal, turn: Asked) -> tuple[Proposal, Plan]:
    found = await proposals.get(turn.db, action.proposal_id)
    if found is None or not _is_here(found[0], turn):
        raise Problem("decisions.unknown")
    if found[0].subject is None:
        raise Problem("decisions.erased")
    return found[0], await asyncio.to_thread(Plan.model_validate_json, found[1])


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
            step.after.archived,
            step.after,
            step.after.holdings,
        )
        for step in plan.clients
    ]
    return writes.Writes(
        rows, plan.add_precedents, plan.withdraw_precedents, plan.add_notes, plan.withdraw_notes
    )


async def _undoing(proposal: Proposal, turn: Asked) -> list[Change]:
    changes = []
    for written, row in await clients.written_by(turn.db, proposal.id):
        name = Saved.from_row(row).client.name
        # Undo goes back one version, so on an older message it would undo someone else's change.
        if row.version != written:
            raise Problem("clients.changed_since", name=name)
        changes.append(Change(client=name, action="undo"))
    return changes
