"""The messages that go with a workbook or a draft."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bot.base.actions.register import ForClient, ForClientOfPlan
from bot.base.reply import Block
from bot.views import deed, exports
from bot.views.blocks import actions, bold, button, section
from bot.views.drawn import Drawn, view
from bot.views.letter import letter
from bot.views.page import Page
from bot.views.phrases import Phrases
from tools.base.language import Language
from tools.clients.briefing import Briefing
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


@dataclass(frozen=True)
class ClientLetter(Result):
    confidential = True

    briefing: Briefing
    action: ForClient | ForClientOfPlan
    """What asks for it, in its language."""

    def recap(self) -> dict[str, Any]:
        return {"page_for_client": self.briefing.audit.name}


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


@view.register
def _for_client(result: ClientLetter, page: Page) -> Drawn:
    text, again = Phrases("register", page.say), result.action
    other = Language.ID if again.language is Language.EN else Language.EN
    label = other("In English", "Dalam bahasa Indonesia")
    unsaved = text("letter_unsaved") if isinstance(again, ForClientOfPlan) else ""
    blocks = [
        *section(f"{bold(result.briefing.audit.name or '')}: {text('letter_attached')}", unsaved),
        *actions(button(label, again.model_copy(update={"language": other}))),
    ]
    return Drawn(
        blocks, document=partial(letter, result.briefing, replace(page, say=again.language))
    )


def for_client_button(proposal_id: str, say: Language) -> Block:
    """For a preview of one client."""
    action = ForClientOfPlan(language=say, proposal_id=proposal_id)
    return button(say("For the client", "Untuk klien"), action)
