"""The messages that go with a workbook or a draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from bot.base.reply import Rendered
from bot.views import deed, exports
from bot.views.audits import portfolio_view
from bot.views.blocks import bold, section
from bot.views.drawn import Drawn, view
from bot.views.page import Page
from tools.clients.records import Client
from tools.menu.find_clients import ClientCard
from tools.menu.tool import Result
from tools.rules.audit import Audit


@dataclass(frozen=True)
class Exported(Result):
    confidential = True

    card: ClientCard

    def recap(self) -> dict[str, Any]:
        return {"exported": self.card.saved.client.name}


@dataclass(frozen=True)
class Pasal3(Result):
    audit: Audit
    confidential: bool = True

    def recap(self) -> dict[str, Any]:
        return {"drafted": "Pasal 3"}


@view.register
def _exported(result: Exported, page: Page) -> Drawn:
    client = result.card.saved.client
    line = page.say("codes and findings, attached.", "kode dan temuan, terlampir.")
    book = partial(exports.clients, [client], [result.card.audit], page)
    return Drawn(section(f"{bold(client.name)}: {line}"), document=book)


@view.register
def _pasal3(result: Pasal3, page: Page) -> Drawn:
    line = page.say(
        "Draft Pasal 3 attached, in KBLI 2025's official words, for the notary to check.",
        "Rancangan Pasal 3 terlampir, dengan uraian resmi KBLI 2025, untuk diperiksa notaris.",
    )
    serious = [finding for finding in result.audit.findings if finding.severity != "note"]
    draft = partial(deed.pasal_3, result.audit, page.knowledge)
    return Drawn(section(line) + page.findings(serious[:10]), document=draft)


def report_view(clients: Sequence[Client], audits: Sequence[Audit], page: Page) -> Rendered:
    book = exports.clients(clients, audits, page)
    return Rendered(portfolio_view(audits, page), [book], {"reported": len(clients)}, True)
