"""What each button does. None calls the model."""

import json
from dataclasses import replace

from bot.base.reply import Message, Reply
from bot.base.request import Action
from bot.routes.commands import clients as client_commands
from bot.routes.decisions import decide
from bot.routes.scene import Handled, Memory, Scene
from bot.views.guide import home_view
from bot.views.render import one_line
from db import clients, proposals, turns, usage
from tools.base.language import Language, UserError
from tools.clients.changes import Change
from tools.clients.plans import Plan, plan_change, plan_changes
from tools.clients.precedents import plan_remember, plan_withdraw_steps, precedent
from tools.kbli.company import GivenCode
from tools.menu.compare_codes import compare
from tools.menu.get_code import detail
from tools.menu.propose_change import propose
from tools.menu.tool import Result

_ON_HOME = 10


async def handle(action: Action, scene: Scene) -> Handled | Reply:
    db, context = scene.app.db, scene.context
    match action.name:
        case "confirm" | "cancel":
            return await decide(action, scene)
        case "helpful" | "unhelpful":
            await usage.record_feedback(
                db, int(action.value), context.user_id, action.name == "helpful"
            )
            thanks = context.say("Thank you, noted.", "Terima kasih, dicatat.")
            return Reply(messages=[one_line(thanks, mode="private")])
        case "home":
            waiting = await proposals.open_for(db, context.user_id, _ON_HOME)
            blocks = home_view(waiting, await clients.recently_changed(db, _ON_HOME), scene.page)
            return Reply(messages=[Message(blocks=blocks, mode="home")])
        case "details" | "compare" | "right":
            return Handled([await _about_codes(action, scene)], action.name, "button")
        case "migrate":
            plan = await plan_change(Change(client=action.value, action="migrate"), context)
        case "history" | "export" | "pasal3":
            command = getattr(client_commands, action.name)
            return Handled([await command(scene, action.value)], action.name, "button")
        case "save":
            plan = await plan_change(await _list_shown(action, scene), context)
        case "again" | "instead" | "undo":
            plan = await _from_proposal(action, scene)
    return Handled([await propose(plan, context)], "write", "button")


async def _about_codes(action: Action, scene: Scene) -> Result:
    context, reference = scene.context, json.loads(action.value)
    knowledge, say, query = context.knowledge, context.say, reference["query"]
    codes = [GivenCode(code, edition=edition) for code, edition in reference["codes"]]
    if action.name == "compare":
        return compare(codes, context.profile, knowledge, say)
    code, edition = codes[0].code, codes[0].edition
    if action.name == "details":
        return replace(detail(code, edition, knowledge, say), query=query)
    return await propose(
        plan_remember([precedent(query, code, edition, knowledge)], knowledge), context
    )


async def _list_shown(action: Action, scene: Scene) -> Change:
    row = await turns.get(scene.app.db, int(action.value))
    change = row and row.memory and Memory.model_validate(row.memory).saveable
    if not change:
        raise UserError("I no longer have that list.", "Daftar itu sudah tidak saya simpan.")
    if not action.typed:
        raise UserError(
            "For which client? Mention me with “save for” and the client's name.",
            "Untuk klien mana? Sebut saya dengan “simpan untuk” dan nama kliennya.",
        )
    return await client_commands.saving(change, action.typed, scene)


async def _from_proposal(action: Action, scene: Scene) -> Plan:
    db, context = scene.app.db, scene.context
    proposal_id, _, other_name = action.value.partition(" ")
    stored = await proposals.get(db, proposal_id)
    if stored is None or stored.channel != context.channel:
        raise UserError("I do not know that preview.", "Pratinjau itu tidak dikenal.")
    context.say = Language(stored.language)
    plan = Plan.model_validate(stored.plan)
    add, withdraw, changes = plan.add_precedents, plan.withdraw_precedents, plan.changes
    if action.name == "instead":
        changes = [await client_commands.saving(changes[0], other_name, scene)]
    elif action.name == "undo":
        add, withdraw, changes = withdraw, add, await _undoing(proposal_id, scene)
    if changes:
        return await plan_changes(changes, context)
    return (
        plan_remember(add, context.knowledge)
        if add
        else plan_withdraw_steps(withdraw, context.knowledge)
    )


async def _undoing(proposal_id: str, scene: Scene) -> list[Change]:
    rows = await clients.written_by(scene.app.db, proposal_id)
    # Undo goes back one version, so on an older message it would undo someone else's change.
    if moved_on := next(
        (row.record["name"] for row in rows if row.version != row.written_version), None
    ):
        raise UserError(
            f"{moved_on} has changed since. “undo {moved_on}” undoes its latest change.",
            f"{moved_on} sudah berubah lagi. “batalkan {moved_on}” "
            "mengurungkan perubahan terakhirnya.",
        )
    return [Change(client=row.record["name"], action="undo") for row in rows]
