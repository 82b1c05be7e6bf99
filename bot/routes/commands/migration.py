"""The commands and buttons that move clients to KBLI 2025."""

from bot.base.actions.clients import Migrate
from bot.routes.asked import Asked
from bot.routes.buttons import on_click
from bot.routes.commands.clients import preview
from bot.routes.commands.grammar import Command
from tools.clients.changes import Change, CodeChange
from tools.kbli.company import Company
from tools.menu.tool import Result
from tools.reading.lists import read_list


async def _migrate(turn: Asked, name: str, codes: str | None) -> Result | None:
    chosen = read_list(codes) if codes else Company(())
    if chosen is None:
        return None
    add = [CodeChange(code=given.code, edition=2025) for given in chosen.codes]
    return await preview(Change(client=name, action="migrate", add=add), turn)


@on_click.register
async def _on_migrate(action: Migrate, turn: Asked) -> Result:
    return await preview(Change(client=action.client, action="migrate"), turn)


# fmt: off
COMMANDS = (
    Command("write", _migrate,
            "migrate {CLIENT}(?: to (?:kbli )?2025)?(?: with {CODES})?",
            "migrasi {CLIENT}(?: ke (?:kbli )?2025)?(?: dengan {CODES})?"),
)
WITH_FILES: tuple[Command, ...] = ()
# fmt: on
