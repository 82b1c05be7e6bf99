"""A digest as a message, as a line on the Home tab, and as a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot.base.reply import Attachment, Block
from bot.views.blocks import bold, context, escape, section
from bot.views.digest import Digest, Hit
from bot.views.drawn import Drawn, view
from bot.views.page import Page, when
from bot.views.phrases import Phrases
from bot.views.workbook import Sheet, workbook
from tools.base.language import Language
from tools.base.text import shorten
from tools.menu.tool import Result

_MARKS = {"blocks": "🛑", "review": "⚠️", "note": "•", None: "✅"}
_LONGEST_MESSAGE = 400


@dataclass(frozen=True)
class Alert:
    id: int
    seen_at: datetime
    summary: Digest


@dataclass(frozen=True)
class WhatChanged(Result):
    confidential = True

    shown: Alert
    others: Sequence[Alert]
    book: Attachment | None

    def recap(self) -> dict[str, Any]:
        hits = self.shown.summary.hits
        return {
            "rules_changed_on": str(self.shown.seen_at.date()),
            "changes": [
                {**hit.words[Language.EN].model_dump(include={"now", "was"}), "clients": hit.count}
                for hit in hits[:3]
            ],
        }


@view.register
def _what_changed(result: WhatChanged, page: Page) -> Drawn:
    blocks = alert_blocks(result.shown, page)
    if result.others:
        heading = bold(Phrases("register", page.say)("other_changes"))
        blocks += context(heading, *(alert_line(alert, page.say) for alert in result.others))
    return Drawn(blocks, attachments=[result.book] if result.book else [])


def alert_blocks(alert: Alert, page: Page, on_home: bool = False) -> list[Block]:
    text, digest = Phrases("register", page.say), alert.summary
    blocks = section(f"🔔 {bold(_headline(digest, text))}")
    for hit in digest.hits:
        blocks += _hit(hit, page)
    if not digest.is_whole:
        more = digest.changes - len(digest.hits)
        rest = text("more_changes", count=more) if more else ""
        blocks += section(f"{rest} {text('ask_for_all' if on_home else 'all_in_workbook')}".strip())
    tables = [
        text(
            "table_changed",
            **table.model_dump(mode="json") | {"source": shorten(table.source, 150)},
        )
        for table in digest.tables
    ]
    unread = ", ".join(digest.not_compared)
    tables += [text("not_compared", tables=unread)] if unread else []
    return blocks + context(when(alert.seen_at), *map(escape, tables))


def alert_line(alert: Alert, say: Language) -> str:
    text, digest = Phrases("register", say), alert.summary
    return escape(
        text(
            "change_line",
            number=alert.id,
            when=when(alert.seen_at),
            tables=", ".join(table.kind for table in digest.tables),
            count=digest.clients_hit,
        )
    )


def alert_book(digest: Digest, say: Language) -> Attachment:
    text = Phrases("register", say)
    rows = (
        (name, text(hit.severity or "lifted"), ", ".join(hit.codes), *said)
        for hit in digest.hits
        for said in [tuple(hit.words[say].model_dump().values())]
        for name in hit.clients
    )
    return workbook("kbli-changes", [Sheet(text("changes"), text("hit_columns").split("|"), rows)])


def _headline(digest: Digest, text: Phrases) -> str:
    count = digest.clients_hit
    return text("hits_many" if count > 1 else "hits_one" if count else "hits_none", count=count)


def _hit(hit: Hit, page: Page) -> list[Block]:
    text, words = Phrases("register", page.say), hit.words[page.say]
    now, was = (escape(shorten(each, _LONGEST_MESSAGE)) for each in (words.now, words.was))
    names = ", ".join(bold(name) for name in hit.clients)
    return [
        *section(
            f"{_MARKS[hit.severity]} {now or text('no_longer', finding=was)}",
            text("before", finding=was) if now and was not in ("", now) else "",
            words.action and f"→ {escape(words.action)}",
            f"{names} {page.more(hit.count - len(hit.clients))}".strip(),
        ),
        *context(page.basis(shorten(words.basis, _LONGEST_MESSAGE))),
    ]
