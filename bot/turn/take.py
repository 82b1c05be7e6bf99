"""One turn, from a stored request to a reply. Slack and the terminal both come through here."""

from dataclasses import dataclass, replace
from typing import Any

from bot.base.reply import Reply
from bot.base.request import MAX_MESSAGE, NUL_SYMBOL, Surface
from bot.routes import buttons
from bot.routes.commands import table as commands
from bot.routes.scene import Handled, Memory, Scene
from bot.turn import conversation
from bot.turn.app import App
from bot.views.page import Page
from bot.views.render import one_line, render
from bot.views.wording import word
from db.turns import Turn
from tools.base.language import UserError
from tools.base.remarks import Problem
from tools.base.text import shorten
from tools.clients.changes import Change, CodeChange
from tools.menu.answer import Answer
from tools.menu.audit_codes import Audited
from tools.menu.compose_codes import Composition
from tools.menu.find_clients import ClientHistory
from tools.menu.propose_change import Preview
from tools.menu.search_codes import Candidates
from tools.menu.tool import Result

_CODES_REMEMBERED = 300


@dataclass(frozen=True)
class Outcome:
    reply: Reply
    columns: dict[str, Any]
    """What the turn's row records: its route, kind, ending, figures and memory."""


async def take_turn(app: App, turn: Turn, surface: Surface) -> Outcome:
    scene = await Scene.load(app, turn, surface)
    try:
        handled = await _handle(scene)
        if isinstance(handled, Reply):
            return Outcome(handled, {"route": "button", "ending": "answered"})
        reply = await render(handled.results, handled.notices, await _page(handled, scene), scene)
    except (UserError, Problem) as error:
        say = scene.context.say
        line = word(error.remark, say) if isinstance(error, Problem) else error.line(say)
        handled = Handled([], "bad_input", ending="bad_input")
        reply = Reply(messages=[one_line(line)])
    columns = {"route": handled.route, "kind": handled.kind, "ending": handled.ending}
    return Outcome(reply, columns | scene.figures | {"memory": _memory(handled, scene)})


async def _handle(scene: Scene) -> Handled | Reply:
    request = scene.request
    if request.action:
        return await buttons.handle(request.action, scene)
    if NUL_SYMBOL in request.text:
        raise UserError(
            "That message contains a NUL byte, so it may be garbled. Please type it again.",
            "Pesan itu memuat byte NUL, jadi mungkin rusak. Mohon ketik ulang.",
        )
    if len(request.text) > MAX_MESSAGE:
        raise UserError(
            f"That message is too long: the limit is {MAX_MESSAGE:,} characters. "
            "Shorten it, or attach it as a file.",
            f"Pesan itu terlalu panjang: batasnya {MAX_MESSAGE} karakter. "
            "Persingkat, atau lampirkan sebagai berkas.",
        )
    if not (request.text or request.has_files or await scene.overhear()):
        raise UserError(
            "Your message was empty: describe a business, give a code, or send “help”.",
            "Pesan Anda kosong: ceritakan usahanya, beri kode, atau kirim “bantuan”.",
        )
    return await commands.run(scene) or await conversation.converse(scene)


async def _page(handled: Handled, scene: Scene) -> Page:
    histories = [result for result in handled.results if isinstance(result, ClientHistory)]
    people = {who for h in histories for v in h.versions for who in (v.requester, v.decided_by)}
    names = {who: await scene.surface.name_of(who) for who in people}
    return replace(scene.page, names=names, has_one_list=_only_list(handled.results) is not None)


def _memory(handled: Handled, scene: Scene) -> Memory:
    results, context = handled.results, scene.context
    earlier = {code for past in scene.past for code in past.memory.returned}
    offered = [(entry.code, entry.edition) for result in results for entry in result.entries()]
    overheard = [request.text for request in scene.overheard or []]
    action = scene.request.action
    asked = f"(pressed {action.name})" if action else "\n".join([*overheard, scene.request.text])
    return Memory(
        asked=shorten(asked, MAX_MESSAGE) if handled.ending != "bad_input" else "",
        language=context.say,
        shown=[result.recap() for result in results],
        returned=list(dict.fromkeys([*offered, *context.returned - earlier]))[:_CODES_REMEMBERED],
        offered=offered[:20],
        asked_back=any(
            isinstance(result, Answer | Candidates | Composition) and result.question
            for result in results
        ),
        overheard=scene.overheard is not None and not scene.thread_unread,
        proposals=[result.proposal.id for result in results if isinstance(result, Preview)],
        saveable=_saveable(results),
    )


def _only_list(results: list[Result]) -> Audited | Composition | None:
    lists = [result for result in results if isinstance(result, Audited | Composition)]
    return lists[0] if len(lists) == 1 else None


def _saveable(results: list[Result]) -> Change | None:
    if (result := _only_list(results)) is None:
        return None
    add = [
        # A guessed edition stays open, so that the preview shows both meanings again.
        CodeChange(
            code=line.code,
            edition=None if line.assumed else line.entry.edition,
            role=line.given.role,
        )
        for line in result.audit.lines
        if line.entry and line.entry.is_leaf
    ]
    profile = result.audit.profile
    short = replace(profile, business=profile.business and shorten(profile.business, 2_000))
    return Change.with_profile(short, add=add)
