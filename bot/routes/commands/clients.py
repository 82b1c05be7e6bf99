"""The commands and buttons that change a client."""

import re
from functools import partial

from bot.base.actions.clients import SaveList
from bot.base.memory import Memory
from bot.routes.asked import Asked
from bot.routes.buttons import on_click
from bot.routes.commands.grammar import Command
from bot.routes.commands.names import is_name, may_be_client
from db import threads
from tools.base.remarks import Problem
from tools.clients import lookup
from tools.clients.changes import Action, Change, CodeChange
from tools.clients.plans import for_client, plan_change
from tools.clients.records import holding_key
from tools.kbli.company import Profile
from tools.menu.propose_change import propose
from tools.menu.tool import Result
from tools.menu.turn_input import TurnInput
from tools.reading.lists import read_list, read_qualifiers

_THE_LIST_ABOVE = ("this", "these", "it", "them", "ini", "itu")
_NIB = re.compile(r"(?i)\bNIB(?: number| nomor| no\.?)?:? ?(\d[\d.-]*\d)")


async def preview(change: Change, turn: TurnInput) -> Result:
    return await propose(await plan_change(change, turn.db, turn.knowledge), turn)


async def _save(turn: Asked, codes: str | None, name: str) -> Result | None:
    if company := read_list(codes or ""):
        add = [CodeChange(code=given.code, edition=given.edition) for given in company.codes]
        return await preview(Change.with_profile(company.profile, client=name, add=add), turn)
    if codes and codes.lower() not in _THE_LIST_ABOVE:
        return None
    earlier = await threads.past_turn(turn.db, turn.channel, turn.state.list_turn or 0)
    if earlier and (shown := Memory.model_validate(earlier.memory).saveable):
        return await preview(await for_client(shown, name, turn.db), turn)
    if codes:
        return None
    raise Problem("clients.which_codes")


@on_click.register
async def _on_save(action: SaveList, turn: Asked) -> Result:
    # After a restore from backup, the number can be another turn's.
    earlier = await threads.past_turn(turn.db, turn.channel, action.turn_id)
    is_ours = earlier and earlier.thread == turn.thread
    if not (earlier and is_ours and (shown := Memory.model_validate(earlier.memory).saveable)):
        raise Problem("clients.list_gone")
    if not action.typed:
        raise Problem("clients.which_client")
    return await preview(await for_client(shown, action.typed, turn.db), turn)


async def _remove(turn: Asked, codes: str, name: str) -> Result | None:
    company = read_list(codes)
    if company is None or not await may_be_client(name, turn):
        return None
    keys = [holding_key(c.code, c.edition) if c.edition else c.code for c in company.codes]
    return await preview(Change(client=name, remove=keys), turn)


async def _act(turn: Asked, name: str, action: Action) -> Result | None:
    if not await may_be_client(name, turn):
        return None
    return await preview(Change(client=name, action=action), turn)


async def _update(turn: Asked, name: str, facts: str) -> Result | None:
    number = _NIB.search(facts)
    stated = read_qualifiers(_NIB.sub(" ", facts))
    if stated is None or stated[0] or not (number or stated[1] != Profile()):
        return None
    saved = await lookup.require(turn.db, name)
    change = Change.with_profile(stated[1], client=saved.client.name, nib=number and number[1])
    return await preview(change, turn)


async def _rename(turn: Asked, name: str, new_name: str) -> Result | None:
    if not await is_name(new_name, turn):
        return None
    return await preview(Change(client=name, new_name=new_name), turn)


# fmt: off
COMMANDS = (
    Command("write", _save,
            r"(?:save|add)(?:\s{CODES})?\sfor {NAME}",
            r"(?:simpan|tambah(?:kan)?)(?:\s{CODES})?\suntuk {NAME}"),
    # Codes are also added to deeds, licences and lists, so here any name will not do.
    Command("write", _save,
            r"(?:save|add)(?:\s{CODES})?\sto {CLIENT}",
            r"(?:simpan|tambah(?:kan)?)(?:\s{CODES})?\ske {CLIENT}"),
    Command("write", _remove, "remove {CODES} from {NAME}", "hapus {CODES} dari {NAME}"),
    Command("write", partial(_act, action="undo"), "undo {NAME}", "batalkan {NAME}"),
    Command("write", partial(_act, action="archive"), "archive {CLIENT}", "arsipkan {CLIENT}"),
    Command("write", partial(_act, action="restore"), "restore {CLIENT}", "pulihkan {CLIENT}"),
    Command("write", _update,
            "(?:update|set) {CLIENT} ?: ?(?P<facts>.+?)",
            "(?:ubah|perbarui) {CLIENT} ?: ?(?P<facts>.+?)"),
    Command("write", _rename,
            "rename {CLIENT} to (?P<new_name>.+?)",
            "ganti nama {CLIENT} menjadi (?P<new_name>.+?)"),
)
# fmt: on
