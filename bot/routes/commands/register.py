"""The commands and buttons that read the register of clients."""

from bot.base.actions.clients import ShowHistory
from bot.routes.asked import Asked
from bot.routes.buttons import on_click
from bot.routes.commands.grammar import Command
from bot.routes.commands.names import may_be_client
from tools.menu.find_clients import client_card, client_history, clients_holding, clients_on
from tools.menu.tool import Result
from tools.reading.codes import EDITIONS
from tools.reading.lists import read_list


async def _card(turn: Asked, name: str) -> Result | None:
    return await client_card(name, turn) if await may_be_client(name, turn) else None


async def _history(turn: Asked, name: str) -> Result:
    return await client_history(name, turn)


@on_click.register
async def _on_history(action: ShowHistory, turn: Asked) -> Result:
    return await client_history(action.client, turn)


async def _holders(turn: Asked, codes: str) -> Result | None:
    company = read_list(codes)
    if company is None or len(company.codes) != 1:
        return None
    return await clients_holding(company.codes[0].code, company.codes[0].edition, turn)


async def _on_edition(turn: Asked, year: str = "") -> Result:
    return await clients_on(EDITIONS.get(year), turn)


# fmt: off
COMMANDS = (
    Command("clients", _holders,
            "(?:who|which clients?) (?:holds?|has|have|uses?) {CODES}",
            "{WHO} (?:punya|memiliki|memakai) {CODES}"),
    Command("clients", _on_edition,
            "(?:who is|who['’]s|which clients are)(?: still)? on {YEAR}",
            "{WHO} masih (?:di |pakai |memakai )?{YEAR}"),
    Command("clients", _on_edition, "(?:list )?clients", "(?:daftar )?klien"),
    Command("clients", _history, "history (?:of |for )?{CLIENT}", "riwayat {CLIENT}"),
    Command("clients", _card,
            "(?:show (?:me )?)?client {NAME}", "(?:(?:lihat|tampilkan) )?klien {NAME}"),
    Command("clients", _card,
            "(?:audit|check|show) {CLIENT}", "(?:audit|periksa|cek|lihat|tampilkan) {CLIENT}"),
)
# fmt: on
