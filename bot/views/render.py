"""Turns a turn's results into messages and attachments."""

import asyncio
from collections.abc import Sequence

from bot.base.reply import Attachment, Block, Message, Mode, Rendered, Reply
from bot.routes.scene import Scene
from bot.views import exports
from bot.views.audits import audit_view
from bot.views.blocks import actions, button, context, escape, section, split
from bot.views.choices import answer_view, candidates_view, composition_view
from bot.views.clients import card_view, history_view, list_view
from bot.views.codes import comparison_view, detail_view
from bot.views.page import Page
from bot.views.previews import preview_view
from tools.menu.answer import Answer
from tools.menu.audit_codes import Audited
from tools.menu.compare_codes import Comparison
from tools.menu.compose_codes import Composition
from tools.menu.find_clients import ClientCard, ClientHistory, ClientList
from tools.menu.get_code import Detail
from tools.menu.propose_change import Preview
from tools.menu.search_codes import Candidates
from tools.menu.tool import Result


def one_line(text: str, mode: Mode = "post") -> Message:
    return Message(blocks=section(escape(text)), mode=mode)


async def render(
    results: Sequence[Result], notices: Sequence[str], page: Page, scene: Scene
) -> Reply:
    blocks: list[Block] = []
    previews: list[Message] = []
    attachments: list[Attachment] = []
    for result in results:
        drawn, files = await _draw(result, page, scene)
        attachments += files
        # A decision replaces its whole message, so a preview shares one with nothing.
        if isinstance(result, Preview):
            previews.append(Message(blocks=drawn + _footer(page) + _missing_catalogue(page)))
        else:
            blocks += drawn
    blocks += context(*map(escape, notices))
    if any(result.entries() for result in results if not isinstance(result, Preview)):
        blocks = _with_thumbs(blocks, page) + _footer(page)
    blocks += _missing_catalogue(page) if blocks else []
    messages = [Message(blocks=part) for part in split(blocks) if part]
    return Reply(messages=messages + previews, attachments=attachments)


async def _draw(
    result: Result, page: Page, scene: Scene
) -> tuple[list[Block], Sequence[Attachment]]:
    say = page.say
    match result:
        case Rendered():
            return list(result.blocks), result.attachments
        case Candidates():
            return candidates_view(result, page), []
        case Answer():
            return answer_view(result, page), []
        case Composition():
            return composition_view(result, page), []
        case Detail():
            return detail_view(result, page), []
        case Comparison():
            return comparison_view(result, page), []
        case ClientHistory():
            return history_view(result, page), []
        case ClientList():
            return list_view(result, page), []
        case Audited():
            blocks, complete = audit_view(result.audit, page)
            blocks += actions(page.save_button() if result.entries() else None)
            return blocks, [] if complete else [
                await asyncio.to_thread(exports.audits, [result.audit], [], say)
            ]
        case ClientCard():
            blocks, complete = card_view(result, page)
            return blocks, [] if complete else [
                await asyncio.to_thread(exports.clients, [result.saved.client], [result.audit], say)
            ]
        case Preview():
            blocks, complete = preview_view(result, page)
            return blocks, [] if complete else [
                await scene.run_in_process(exports.plan, result.plan, page.knowledge, say)
            ]
    raise TypeError(f"no view draws {type(result).__name__}")


def _with_thumbs(blocks: list[Block], page: Page) -> list[Block]:
    turn = str(page.turn_id)
    thumbs = button("👍", "helpful", turn), button("👎", "unhelpful", turn)
    if blocks[-1]["type"] == "actions":
        return [*blocks[:-1], *actions(*blocks[-1]["elements"], *thumbs)]
    return blocks + actions(*thumbs)


def _footer(page: Page) -> list[Block]:
    return context(
        page.say(
            "KBLI 2025 unless marked. English names in italics are unofficial.",
            "KBLI 2025 kecuali ditandai lain.",
        )
    )


def _missing_catalogue(page: Page) -> list[Block]:
    if page.knowledge.catalogue.official:
        return []
    return context(
        page.say(
            "⚠️ The official text and the KBLI 2020 conversion are missing: titles come from our "
            "unofficial glossary. `kbli-bot doctor` says how to mend this.",
            "⚠️ Teks resmi dan konversi KBLI 2020 belum tersedia: judul berasal dari glosarium "
            "tidak resmi. `kbli-bot doctor` menjelaskan perbaikannya.",
        )
    )
