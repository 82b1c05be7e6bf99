"""The commands, menus and buttons that move clients to KBLI 2025."""

import re
from functools import partial

from bot.base.actions.clients import AboutDraft, ChooseHeirs, Migrate, PreviewDraft
from bot.base.reply import Message, Remarked, Reply
from bot.base.request import TERMINAL
from bot.routes import imports
from bot.routes.apart import Predrawn, apart
from bot.routes.asked import Asked, Handled
from bot.routes.buttons import on_click, privately
from bot.routes.commands.clients import preview
from bot.routes.commands.grammar import Command
from bot.routes.files import fetched
from bot.routes.review import Stated
from bot.views.drawn import Drawn
from bot.views.heirs import guide_messages, message_with_menu
from bot.views.migration_report import Report
from db import clients, drafts
from tools.base.remarks import Problem, Remark
from tools.clients import lookup
from tools.clients.changes import Change, CodeChange
from tools.clients.drafts import Draft, open_draft
from tools.clients.lookup import Saved
from tools.menu.tool import Result
from tools.menu.turn_input import TurnInput
from tools.reading.lists import read_list

_BECOMES = re.compile(r"(?i)(\d{5}) ?(?:[-=]?>|[→=]|(?:to|as|ke|(?:men)?jadi)\b) ?(?=\d{5})")


async def _migrate(turn: Asked, name: str, codes: str | None) -> list[Result] | None:
    if codes is None:
        return await _guide(await lookup.require(turn.db, name), turn)
    # "68111 → 68112, 68127" names heirs by their old code; bare ones find their own.
    bare, *paired = _BECOMES.split(codes)
    lists = [read_list(re.sub(r"(?i)(?:[,;&]| and| dan)\s*$", "", x)) for x in paired[1::2]]
    named = read_list(bare) if bare else None
    if not all(lists) or (bare and not named):
        return None
    heirs = {
        old: [given.code for given in new.codes]
        for old, new in zip(paired[::2], filter(None, lists), strict=True)
    }
    add = [CodeChange(code=given.code, edition=2025) for given in (named.codes if named else ())]
    return [await preview(Change(client=name, action="migrate", add=add, heirs=heirs), turn)]


@on_click.register
async def _on_migrate(action: Migrate, turn: Asked) -> Handled:
    results = await _guide(await lookup.require(turn.db, action.client), turn)
    return Handled(results, "write", "button")


async def _guide(saved: Saved, turn: Asked) -> list[Result]:
    draft = await open_draft(saved, turn.user_id, turn.db, turn.knowledge)
    if not draft.conversions:
        return [Remarked(Remark("migration.already", name=saved.client.name))]
    if not draft.splits:
        return [await preview(draft.change, turn)]
    offered = [heir for each in draft.conversions for heir in each.line.options]
    recap = {"choosing_heirs_for": saved.client.name, "of": [x.line.code for x in draft.splits]}
    results: list[Result] = [
        Predrawn(Drawn(blocks, alone=True), recap, offered, None, confidential=True)
        for blocks in guide_messages(draft, turn.page)
    ]
    # A terminal has no button to lead on to the preview.
    if turn.channel == TERMINAL and any(each.heirs for each in draft.conversions):
        results.append(await preview(draft.change, turn))
    return results


@on_click.register
async def _on_choice(action: ChooseHeirs, turn: Asked) -> Reply:
    if action.owner != turn.user_id:
        return privately(Remark("migration.not_your_draft"), turn.language)
    draft = await _draft(action, turn)
    if action.old_code not in (each.line.code for each in draft.conversions):
        gone = Remark("migration.not_held", name=draft.saved.client.name, code=action.old_code)
        return privately(gone, turn.language)
    await drafts.choose(turn.db, action.owner, action.client_id, action.old_code, action.chosen)
    assert turn.request.click
    blocks = message_with_menu(await _draft(action, turn), action, turn.page)
    update = Message(blocks=blocks, mode="update", update_ts=turn.request.click.message_ts)
    return Reply(messages=[update] if blocks else [], confidential=True)


@on_click.register
async def _on_draft(action: PreviewDraft, turn: Asked) -> Result:
    return await preview((await _draft(action, turn)).change, turn)


async def _draft(action: AboutDraft, turn: Asked) -> Draft:
    if (saved := await lookup.by_id(turn.db, action.client_id)) is None:
        raise Problem("decisions.out_of_date")
    return await open_draft(saved, action.owner, turn.db, turn.knowledge)


async def _migrate_all(turn: Asked) -> Result:
    return await apart(turn, imports.migrate, None, True)


async def _decide(turn: Asked, everyone: bool) -> Result:
    async with fetched(turn, Stated()) as job:
        return await apart(turn, imports.migrate, job, everyone)


async def _report(turn: Asked) -> Result:
    return await apart(turn, _whole_report)


async def _whole_report(turn: TurnInput) -> Result:
    if not (active := await clients.active_records(turn.db)):
        raise Problem("clients.none_saved")
    return Report(active)


# fmt: off
_ALL = ("migrate (?:all|everyone|everybody|everything|every client|the portfolio|clients)"
        "(?: (?:of )?(?:our |the |my )?clients)?(?: to (?:kbli )?2025)?",
        "migrasi(?:kan)? (?:semua(?:nya)?|seluruh)(?: klien)?(?: ke (?:kbli )?2025)?")
COMMANDS = (
    Command("export", _report,
            "(?:migration report|export all|export clients|clients export)",
            "(?:laporan migrasi|unduh semua)"),
    Command("write", _migrate_all, *_ALL),
    Command("write", _migrate,
            "migrate {CLIENT}(?: to (?:kbli )?2025)?(?: with {CODES})?",
            "migrasi(?:kan)? {CLIENT}(?: ke (?:kbli )?2025)?(?: dengan {CODES})?"),
)
WITH_FILES = (
    Command("write", partial(_decide, everyone=True),
            _ALL[0] + "(?: (?:with|using){THIS}(?: decisions)?)?",
            _ALL[1] + "(?: dengan(?: keputusan)?{INI})?"),
    Command("write", partial(_decide, everyone=False),
            "(?:migrate{THIS}"
            "|(?:(?:migrate with|apply|import|here are){THIS} )?(?:my |our )?decisions)",
            "(?:migrasi(?:kan)?{INI}"
            "|(?:(?:migrasi dengan|terapkan|impor|ini) )?keputusan(?:nya)?{INI})"),
)
# fmt: on
