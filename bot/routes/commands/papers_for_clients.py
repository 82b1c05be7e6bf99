"""The commands and buttons that produce a workbook or a draft."""

from collections.abc import Sequence

from bot.base.actions.clients import DraftPasal3, Export
from bot.base.process import counted
from bot.base.reply import Rendered
from bot.routes.asked import Asked
from bot.routes.buttons import on_click
from bot.routes.commands.grammar import Command
from bot.routes.commands.names import is_name, may_be_client
from bot.views.documents import Exported, Pasal3, report_view
from bot.views.page import Page
from db import clients
from tools.base.remarks import Problem
from tools.clients import lookup
from tools.clients.records import Client
from tools.menu.audit_codes import audit_company
from tools.menu.find_clients import client_card
from tools.menu.tool import Result
from tools.reading.lists import read_list
from tools.rules.audit import audit


async def _export(turn: Asked, name: str) -> Result:
    return Exported(await client_card(name, turn))


@on_click.register
async def _on_export(action: Export, turn: Asked) -> Result:
    return await _export(turn, action.client)


async def _report(turn: Asked) -> Result:
    turn.surface.show_working()
    records = [row.record for row in await clients.everyone(turn.db)]
    return await turn.run_in_process(_portfolio_report, records, turn.page)


def _portfolio_report(records: Sequence[str], page: Page) -> Rendered:
    active = [client for c in records if not (client := Client.model_validate_json(c)).archived]
    if not active:
        raise Problem("clients.none_saved")
    audits = [audit(client.as_company(), page.knowledge) for client in counted(active)]
    return report_view(active, audits, page)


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


# fmt: off
COMMANDS = (
    Command("export", _report,
            "(?:migration report|export all|export clients|clients export)",
            "(?:laporan migrasi|unduh semua)"),
    Command("export", _export, "export {CLIENT}", "(?:unduh|ekspor) {CLIENT}"),
    Command("export", _pasal3,
            "(?:draft )?pasal ?3 (?:for )?(?P<subject>[^?]+?)",
            "(?:draf )?pasal ?3 (?:untuk )?(?P<subject>[^?]+?)"),
)
# fmt: on
