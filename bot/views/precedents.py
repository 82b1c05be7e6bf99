"""The list of precedents."""

from collections.abc import Sequence

from bot.base.reply import Block
from bot.views.blocks import bold, section
from bot.views.page import Page
from tools.search.engine import Precedent

_SHOWN = 20


def precedents_view(found: Sequence[Precedent], page: Page) -> list[Block]:
    say = page.say
    return section(
        f"{bold(say('Precedents', 'Preseden'))}: {len(found):,}",
        *(
            f"#{each.id} {page.quoted(each.description, 100)} → {bold(each.code)}"
            for each in found[:_SHOWN]
        ),
        page.more(len(found) - _SHOWN),
        say(
            "`precedents WORD` filters; `forget NUMBER` withdraws one.",
            "`preseden KATA` menyaring; `lupakan NOMOR` menarik satu.",
        ),
    )
