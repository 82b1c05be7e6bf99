"""A person's decision on a proposal. This is the only caller of `db.writes`."""

import asyncio
from typing import Any

from bot.base.reply import Message, Reply
from bot.base.request import TERMINAL, Action
from bot.routes.scene import Scene
from bot.views.previews import preview_view
from bot.views.render import one_line
from db import proposals, writes
from tools.base.language import Language
from tools.clients.plans import Plan
from tools.menu.propose_change import Preview
from tools.reading.names import name_key


async def decide(action: Action, scene: Scene) -> Reply:
    db, user_id, knowledge = scene.app.db, scene.turn.user_id, scene.context.knowledge
    stored = await proposals.get(db, action.value)
    if stored is None or stored.channel != scene.turn.channel:
        return _privately(
            scene.context.say("I do not know that preview.", "Pratinjau itu tidak dikenal.")
        )
    say = scene.context.say = Language(stored.language)
    if refusal := _refusal(stored, action, scene):
        return _privately(refusal)

    plan = await asyncio.to_thread(Plan.model_validate, stored.plan)
    wanted = _writes(plan) if action.name == "confirm" else None
    proposal = await writes.decide(db, stored.id, wanted, user_id, scene.turn.id)
    # A turn that is run again after a crash finds its own decision, and still owes the update.
    if proposal.decided_in_turn != scene.turn.id:
        return _privately(_already(proposal.state, say))
    blocks, _ = preview_view(Preview.of(proposal, plan, knowledge, say), scene.page)
    return Reply(messages=[Message(blocks=blocks, mode="update", update_ts=action.message_ts)])


def _refusal(proposal: Any, action: Action, scene: Scene) -> str | None:
    settings, user_id, say = scene.app.settings, scene.turn.user_id, scene.context.say
    is_requester, is_approver = user_id == proposal.requester, user_id in settings.kbli_approvers
    # At the terminal there is no second person, and whoever sits there holds the database anyway.
    needs_second = settings.kbli_require_second_person and scene.turn.channel != TERMINAL
    if needs_second and action.name == "confirm":
        if is_requester:
            return say("A second person must confirm this.", "Orang kedua harus mengonfirmasi ini.")
        if not settings.kbli_approvers:
            return None
    if is_requester or is_approver:
        return None
    return say(
        "Only the person who asked for this change, or an approver, can decide on it.",
        "Hanya orang yang meminta perubahan ini, atau penyetuju, yang dapat memutuskannya.",
    )


def _writes(plan: Plan) -> writes.Writes:
    clients = [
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
    return writes.Writes(clients, plan.add_precedents, plan.withdraw_precedents)


def _already(state: str, say: Language) -> str:
    return {
        "confirmed": say("This was already confirmed.", "Ini sudah dikonfirmasi."),
        "cancelled": say("This was already cancelled.", "Ini sudah dibatalkan."),
    }.get(state, say("This is out of date. Preview it again.", "Ini sudah usang. Pratinjau ulang."))


def _privately(text: str) -> Reply:
    return Reply(messages=[one_line(text, mode="private")])
