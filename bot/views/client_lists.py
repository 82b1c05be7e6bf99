"""The clients that a query found: a screenful, and past that a workbook."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from bot.base.reply import Attachment, Block
from bot.views.blocks import bold, context, escape, section
from bot.views.drawn import Drawn, view
from bot.views.page import Page
from bot.views.phrases import Phrases
from bot.views.records import profile_fields
from bot.views.wording import word
from bot.views.workbook import Sheet, workbook
from tools.base.text import listed, shorten
from tools.clients.queries import Match
from tools.clients.records import Client
from tools.menu.find_clients import NAMES_SHOWN, ClientList, Holders
from tools.reading.register import ClientQuery
from tools.rules.findings import Finding

_UNSURE_SHOWN = 8
_REASONS_SHOWN = 4


@view.register
def _list(found: ClientList, page: Page) -> Drawn:
    blocks = [block for group in found.groups for block in _group(group, found.query, page)]
    shown = [each for group in found.groups for each in group.matches[:NAMES_SHOWN]]
    reasons = _reasons(shown, page)
    is_whole = len(reasons) <= _REASONS_SHOWN and all(
        len(group.matches) <= NAMES_SHOWN and len(group.unsure) <= _UNSURE_SHOWN
        for group in found.groups
    )
    blocks += context(*reasons[:_REASONS_SHOWN])
    if is_whole:
        return Drawn(blocks)
    blocks += section(Phrases("register", page.say)("all_in_workbook"))
    return Drawn(blocks, document=partial(_book, found, page))


def _group(group: Holders, query: ClientQuery, page: Page) -> list[Block]:
    text = Phrases("register", page.say)
    heading = " · ".join([word(group.heading, page.say), *_filters(query, text)])
    total = text("count", count=len(group.matches)) if group.matches else text("none")
    names = (f"• {escape(_named(each))}" for each in group.matches[:NAMES_SHOWN])
    unsure = listed(map(_named, group.unsure), _UNSURE_SHOWN)
    return [
        *section(f"{bold(heading)}: {total}", *names, page.more(len(group.matches) - NAMES_SHOWN)),
        *section(unsure and f"❔ {escape(text('unsure', names=unsure))}"),
    ]


def _filters(query: ClientQuery, text: Phrases) -> Iterator[str]:
    if query.foreign_owned is not None:
        yield "PMA" if query.foreign_owned else text("domestic")
    if query.places:
        yield "; ".join(map(str, query.places))
    if query.concern:
        yield text(f"concern_{query.concern}")


def _named(match: Match) -> str:
    codes = listed(dict.fromkeys(code for each in match.findings for code in each.codes), 4)
    return match.client.name + (codes and f" ({codes})")


def _reasons(matches: Sequence[Match], page: Page) -> list[str]:
    words = (page.worded(finding) for each in matches for finding in each.findings)
    bases = {said.message: said.basis for said in words}
    return [
        f"{escape(shorten(message, 250))} {page.basis(shorten(bases[message], 150))}"
        for message in bases
    ]


def _book(found: ClientList, page: Page) -> Attachment:
    text, say = Phrases("register", page.say), page.say

    @cache
    def reason(finding: Finding) -> str:
        said = page.worded(finding)
        return f"{said.message} {say('Basis', 'Dasar')}: {said.basis}"

    rows = (
        (
            *profile_fields(each.client, say).values(),
            ", ".join(f"{held.code} ({held.edition})" for held in each.client.codes),
            word(group.heading, say),
            text("sure" if each.is_sure else "not_sure"),
            "\n".join(map(reason, each.findings)),
        )
        for group in found.groups
        for each in (*group.matches, *group.unsure)
    )
    header = [*profile_fields(Client(name=""), say), *text("list_columns").split("|")]
    return workbook("kbli-clients", [Sheet(text("clients"), header, rows)])
