"""The commands and buttons that produce a workbook or a draft."""

import asyncio

from bot.base.actions.clients import DraftPasal3, Export
from bot.base.actions.register import ForClient, ForClientOfPlan
from bot.routes.asked import Asked
from bot.routes.buttons import on_click
from bot.routes.commands.grammar import Command
from bot.routes.commands.names import is_name, may_be_client
from bot.routes.decisions import load_proposal
from bot.views.documents import ClientLetter, Exported, Pasal3
from db import clients, proposals
from tools.base.language import Language
from tools.base.remarks import Problem
from tools.clients import lookup
from tools.clients.briefing import briefing
from tools.clients.plans import Plan
from tools.clients.records import Client
from tools.menu.audit_codes import audit_company
from tools.menu.find_clients import client_card
from tools.menu.tool import Result
from tools.reading.lists import read_list

_ENGLISH = ("english", "inggris")
_VERSIONS_READ = 30


async def _export(turn: Asked, name: str) -> Result:
    return Exported(await client_card(name, turn))


@on_click.register
async def _on_export(action: Export, turn: Asked) -> Result:
    return await _export(turn, action.client)


async def _pasal3(turn: Asked, subject: str) -> Result | None:
    if company := read_list(subject):
        return Pasal3((await audit_company(company, turn)).audit, confidential=False)
    if await is_name(subject, turn) and await may_be_client(subject, turn):
        return await _on_pasal3(DraftPasal3(client=subject), turn)
    return None


@on_click.register
async def _on_pasal3(action: DraftPasal3, turn: Asked) -> Result:
    company = (await lookup.require(turn.db, action.client)).client.as_company()
    return Pasal3((await audit_company(company, turn)).audit, confidential=True)


async def _letter(turn: Asked, name: str, language: str | None) -> Result:
    asked = language and (Language.EN if language.lower() in _ENGLISH else Language.ID)
    return await _on_letter(ForClient(language=asked or turn.language, client=name), turn)


@on_click.register
async def _on_letter(action: ForClient, turn: Asked) -> Result:
    saved = await lookup.require(turn.db, action.client)
    earlier = await _versions(saved.id, saved.version - 1, turn)
    told = await asyncio.to_thread(briefing, saved.client, earlier, turn.knowledge)
    return ClientLetter(told, action)


@on_click.register
async def _on_letter_of_plan(action: ForClientOfPlan, turn: Asked) -> Result:
    proposal = await load_proposal(action, turn)
    plan = Plan.model_validate_json(await proposals.plan_of(turn.db, proposal))
    if len(plan.clients) != 1:
        raise Problem("register.letter_needs_one")
    (step,) = plan.clients
    earlier = await _versions(step.id, step.base_version, turn) if step.id else []
    told = await asyncio.to_thread(briefing, step.after, earlier, turn.knowledge)
    return ClientLetter(told, action)


async def _versions(client_id: int, up_to: int, turn: Asked) -> list[Client]:
    rows = await clients.history(turn.db, client_id, _VERSIONS_READ)
    return [Client.model_validate_json(row.record) for row in rows if row.version <= up_to]


# fmt: off
COMMANDS = (
    Command("export", _export, "export {CLIENT}", "(?:unduh|ekspor) {CLIENT}"),
    Command("export", _letter,
            "(?:for the client|(?:client )?(?:letter|summary|page)(?: for| to)?){_}{CLIENT}"
            "(?:,? in (?:bahasa )?(?P<language>english|indonesian?))?",
            "(?:untuk klien|(?:surat|ringkasan)(?: untuk| buat)?){_}{CLIENT}"
            "(?:,? (?:dalam )?(?:ber)?bahasa (?P<language>inggris|indonesia))?"),
    Command("export", _pasal3,
            "(?:draft )?pasal ?3 (?:for )?(?P<subject>[^?]+?)",
            "(?:draf )?pasal ?3 (?:untuk )?(?P<subject>[^?]+?)"),
)
# fmt: on
