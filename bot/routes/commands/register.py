"""The commands and buttons that read the register of clients."""

from bot.base.actions.clients import ShowHistory
from bot.base.actions.general import OpenHome
from bot.base.reply import Message, Remarked, Reply
from bot.routes.alerts import alert_of, book_of, catch_up
from bot.routes.asked import Asked
from bot.routes.buttons import on_click
from bot.routes.commands.grammar import Command
from bot.routes.commands.names import may_be_client
from bot.views.alerts import WhatChanged
from bot.views.home import home_view
from db import alerts, clients, proposals
from tools.base.remarks import Problem, Remark
from tools.clients import lookup
from tools.clients.lookup import Saved
from tools.menu.find_clients import client_card, client_history, find_clients
from tools.menu.tool import Result
from tools.reading.register import read_client_query

_CHANGES_LISTED = 6
_ON_HOME = 10


async def _card(turn: Asked, name: str) -> Result | None:
    return await client_card(name, turn) if await may_be_client(name, turn) else None


async def _history(turn: Asked, name: str) -> Result:
    return await client_history(name, turn)


@on_click.register
async def _on_history(action: ShowHistory, turn: Asked) -> Result:
    return await client_history(action.client, turn)


async def _query(turn: Asked) -> Result | None:
    query = read_client_query(turn.message)
    # "klien Bali" may name a client.
    if query is None or await lookup.by_name(turn.db, turn.message.partition(" ")[2]):
        return None
    return await find_clients(query, turn)


async def _what_changed(turn: Asked, number: str | None) -> Result:
    await catch_up(turn.db, turn.knowledge, turn.processes)
    recent = await alerts.latest(turn.db, _CHANGES_LISTED)
    if not recent:
        return Remarked(Remark("register.nothing_changed"))
    rows = await alerts.by_id(turn.db, int(number)) if number else recent
    if not rows:
        raise Problem("register.no_such_change", number=number or "")
    shown = alert_of(rows[0])
    others = [alert_of(row) for row in recent if row.id != shown.id]
    return WhatChanged(shown, others, await book_of(shown, turn.language, turn.db, turn.processes))


@on_click.register
async def _on_home(action: OpenHome, turn: Asked) -> Reply:
    await catch_up(turn.db, turn.knowledge, turn.processes)
    waiting = await proposals.open_for(turn.db, turn.user_id, _ON_HOME)
    changed = [Saved.from_row(row) for row in await clients.recently_changed(turn.db, _ON_HOME)]
    alert = next(map(alert_of, await alerts.latest(turn.db, 1, only_hits=True)), None)
    blocks = home_view(waiting, changed, alert, turn.page)
    return Reply(messages=[Message(blocks=blocks, mode="home")])


# fmt: off
COMMANDS = (
    Command("clients", _what_changed,
            "(?:what(?: has|['’]s)?(?: rules?)?(?: have)? changed(?: recently| lately)?|alerts)"
            r"(?: #?(?P<number>\d{{1,9}}))?",
            "(?:(?:aturan )?apa(?: saja)? (?:yang|yg) berubah|perubahan aturan)"
            r"(?: #?(?P<number>\d{{1,9}}))?"),
    Command("clients", _query,
            r"(?=.*\b(?:clients?|pmas|pmdns|who|our)\b).{{1,200}}",
            r"(?=.*\b(?:klien|siapa|mana|kita|kami)\b).{{1,200}}"),
    Command("clients", _history, "history (?:of |for )?{CLIENT}", "riwayat {CLIENT}"),
    Command("clients", _card,
            "(?:show (?:me )?)?client {NAME}", "(?:(?:lihat|tampilkan) )?klien {NAME}"),
    Command("clients", _card,
            "(?:audit|check|show) {CLIENT}", "(?:audit|periksa|cek|lihat|tampilkan) {CLIENT}"),
)
# fmt: on
