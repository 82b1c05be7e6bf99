"""The whole register with today's findings: a summary, and a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from bot.views import exports
from bot.views.audits import portfolio_view
from bot.views.drawn import Drawn, view
from bot.views.page import Page
from tools.base.progress import counted
from tools.clients.records import Client
from tools.menu.tool import Result
from tools.rules.audit import audit


@dataclass(frozen=True)
class Report(Result):
    confidential = True

    clients: Sequence[Client]

    def recap(self) -> dict[str, Any]:
        return {"reported": len(self.clients)}


@view.register
def _report(report: Report, page: Page) -> Drawn:
    audits = [audit(client.as_company(), page.knowledge) for client in counted(report.clients)]
    book = partial(exports.clients, report.clients, audits, page)
    return Drawn(portfolio_view(audits, page), document=book)
