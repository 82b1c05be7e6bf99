"""The commands about clients. Each returns None if the message says more than the command."""

import asyncio
from typing import Literal

from bot.base.reply import Rendered
from bot.routes import jobs
from bot.routes.commands.lists import read_list
from bot.routes.commands.names import may_be_name, says_more
from bot.routes.scene import Scene
from bot.views import deed, exports
from bot.views.blocks import bold, section
from db import clients, proposals
from tools.base.language import UserError
from tools.clients import lookup
from tools.clients.changes import Change, CodeChange
from tools.clients.plans import plan_change
from tools.clients.records import holding_key
from tools.kbli.company import Company
from tools.menu.audit_codes import audit_company
from tools.menu.find_clients import client_card, client_history, clients_holding, clients_on
from tools.menu.propose_change import propose
from tools.menu.tool import ProfileArguments, Result
from tools.reading.codes import EDITIONS

WholeAction = Literal["undo", "archive", "restore"]


async def save(scene: Scene, codes: str | None, name: str) -> Result | None:
    if says_more(name, scene) and not await lookup.by_name(scene.app.db, name):
        return None
    if company := read_list(codes or ""):
        add = [CodeChange(code=given.code, edition=given.edition) for given in company.codes]
        return await _preview(Change.with_profile(company.profile, client=name, add=add), scene)
    if codes and codes.lower() not in ("this", "these", "it", "them", "ini", "itu"):
        return None
    if shown := next((p.memory.saveable for p in reversed(scene.past) if p.memory.saveable), None):
        return await _preview(await saving(shown, name, scene), scene)
    if codes:
        return None
    raise UserError(
        "Say which codes, as in “save 62199, 46511 for PT Contoh”.",
        "Sebutkan kodenya, misalnya “simpan 62199, 46511 untuk PT Contoh”.",
    )


async def saving(change: Change, name: str, scene: Scene) -> Change:
    """A shown list, for this client. What the client's profile already says is kept."""
    saved = await lookup.by_name(scene.app.db, name)
    known = (
        saved.client.model_dump(include=set(ProfileArguments.model_fields), exclude_none=True)
        if saved
        else {}
    )
    return change.model_copy(update={"client": name} | dict.fromkeys(known))


async def remove(scene: Scene, codes: str, name: str) -> Result | None:
    company = read_list(codes)
    if company is None or not await may_be_name(name, scene):
        return None
    keys = [holding_key(c.code, c.edition) if c.edition else c.code for c in company.codes]
    return await _preview(Change(client=name, remove=keys), scene)


async def migrate(scene: Scene, name: str, codes: str | None) -> Result | None:
    chosen = read_list(codes) if codes else Company(())
    if chosen is None:
        return None
    add = [CodeChange(code=given.code, edition=2025) for given in chosen.codes]
    return await _preview(Change(client=name, action="migrate", add=add), scene)


async def act(scene: Scene, name: str, action: WholeAction) -> Result | None:
    if not await may_be_name(name, scene):
        return None
    return await _preview(Change(client=name, action=action), scene)


async def rename(scene: Scene, name: str, new_name: str) -> Result | None:
    if says_more(new_name, scene):
        return None
    return await _preview(Change(client=name, new_name=new_name), scene)


async def card(scene: Scene, name: str) -> Result | None:
    return await client_card(name, scene.context) if await may_be_name(name, scene) else None


async def history(scene: Scene, name: str) -> Result:
    return await client_history(name, scene.context)


async def export(scene: Scene, name: str) -> Result:
    say, found = scene.context.say, await client_card(name, scene.context)
    client = found.saved.client
    book = await asyncio.to_thread(exports.clients, [client], [found.audit], say)
    line = say("codes and findings, attached.", "kode dan temuan, terlampir.")
    return Rendered(section(f"{bold(client.name)}: {line}"), [book], {"exported": client.name})


async def report(scene: Scene) -> Result:
    scene.surface.show_working()
    records = [row.record for row in await clients.everyone(scene.app.db)]
    context = scene.context
    return await scene.run_in_process(
        jobs.portfolio_report, records, context.knowledge, context.say
    )


async def pasal3(scene: Scene, subject: str) -> Result:
    context = scene.context
    company = read_list(subject) or (await lookup.require(context.db, subject)).client.as_company()
    audit = (await audit_company(company, context)).audit
    draft = await asyncio.to_thread(deed.pasal_3, audit, context.knowledge)
    line = context.say(
        "Draft Pasal 3 attached, in KBLI 2025's official words, for the notary to check.",
        "Rancangan Pasal 3 terlampir, dengan uraian resmi KBLI 2025, untuk diperiksa notaris.",
    )
    serious = [finding for finding in audit.findings if finding.severity != "note"]
    return Rendered(
        section(line) + scene.page.findings(serious[:10]), [draft], {"drafted": "Pasal 3"}
    )


async def holders(scene: Scene, codes: str) -> Result | None:
    company = read_list(codes)
    if company is None or len(company.codes) != 1:
        return None
    return await clients_holding(company.codes[0].code, company.codes[0].edition, scene.context)


async def on_edition(scene: Scene, year: str = "") -> Result:
    return await clients_on(EDITIONS.get(year), scene.context)


async def typed_decision(scene: Scene) -> None:
    pending = [proposal for past in scene.past[-3:] for proposal in past.memory.proposals]
    if pending and "open" in (await proposals.states(scene.app.db, pending)).values():
        raise UserError(
            "Typing decides nothing. Press Confirm or Cancel on the preview.",
            "Mengetik tidak memutuskan apa pun. Tekan Konfirmasi atau Batal pada pratinjau.",
        )


async def _preview(change: Change, scene: Scene) -> Result:
    return await propose(await plan_change(change, scene.context), scene.context)
