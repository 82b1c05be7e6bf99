"""Saved clients: one list, and its history."""

from functools import partial

from bot.base.actions.clients import DraftPasal3, Export, Migrate, ShowHistory
from bot.base.actions.register import ForClient
from bot.base.reply import Block
from bot.views import exports
from bot.views.audits import audit_view
from bot.views.blocks import actions, bold, button, context, escape, section, thread_link
from bot.views.drawn import Drawn, view
from bot.views.page import Page, when
from bot.views.records import difference_detail, profile_differences, profile_fields, standing
from tools.base.text import listed, shorten
from tools.clients.differences import code_differences
from tools.menu.find_clients import ClientCard, ClientHistory, Version

MARKS = {"added": "➕", "removed": "➖", "changed": "✏️", "kept": "•"}


@view.register
def card_view(card: ClientCard, page: Page) -> Drawn:
    say, client = page.say, card.saved.client
    standings = dict(enumerate(standing(held, say) for held in client.codes))
    (headline, *rest), complete = audit_view(card.audit, page, standings)
    _, *profile = (
        f"NIB {value}" if name == "NIB" else value
        for name, value in profile_fields(client, say).items()
        if value
    )
    facts = [*profile, f"{say('Version', 'Versi')} {card.saved.version}"]
    migrate = button(say("Migrate to 2025", "Migrasi ke 2025"), Migrate(client=client.name))
    buttons = actions(
        button(say("History", "Riwayat"), ShowHistory(client=client.name)),
        button(say("Export", "Ekspor"), Export(client=client.name)),
        button("Pasal 3", DraftPasal3(client=client.name)),
        button(say("For the client", "Untuk klien"), ForClient(language=say, client=client.name)),
        migrate if any(held.edition != 2025 for held in client.codes) else None,
    )
    about = context(" · ".join(escape(shorten(fact, 200)) for fact in facts))
    book = partial(exports.clients, [client], [card.audit], page)
    return Drawn([headline, *about, *rest, *buttons], document=None if complete else book)


@view.register
def history_view(history: ClientHistory, page: Page) -> list[Block]:
    blocks = section(bold(f"{history.name}: {page.say('history', 'riwayat')}"))
    for version in history.versions:
        blocks += _version(version, page)
    return blocks + context(page.more(history.versions[-1].number - 1))


def _version(version: Version, page: Page) -> list[Block]:
    say = page.say
    codes = [
        f"{MARKS[each.mark]} {each.held.code} ({each.held.edition})"
        + (f" {difference_detail(each, say)}" if each.mark == "changed" else "")
        for each in code_differences(version.before, version.after)
        if each.mark != "kept"
    ]
    profile = [shorten(d, 160) for d in profile_differences(version.before, version.after, say)]
    created = [] if version.before else [say("created", "dibuat")]
    asked, confirmed = page.person(version.requester), page.person(version.decided_by)
    who = say(
        f"asked by {asked}, confirmed by {confirmed}", f"diminta {asked}, disetujui {confirmed}"
    )
    link = thread_link(version.channel, version.thread, say("thread", "utas"))
    return [
        *section(f"*v{version.number}* {escape(listed([*created, *profile, *codes], 12))}"),
        *context(f"{when(version.decided_at)} · {who} · {link}"),
    ]
